package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// This file stands in for load and loadstring, whose code would run without hooks.

func loadString(l *glua.LState) int { return loadChunk(l, l.CheckString(1), l.OptString(2, chunkName)) }

func load(l *glua.LState) int {
	reader := l.CheckFunction(1)
	name := l.OptString(2, "?")
	var source strings.Builder
	for {
		l.Push(reader)
		l.Call(0, 1)
		piece := glua.LVAsString(l.Get(-1))
		l.Pop(1)
		if piece == "" {
			return loadChunk(l, source.String(), name)
		}
		charge(l, float64(len(piece)))
		source.WriteString(piece)
	}
}

// loadChunk gives code that a script loads the same hooks as the script.
func loadChunk(l *glua.LState, source, name string) int {
	p, err := compile(source, name, false)
	if err != nil {
		l.Push(glua.LNil)
		l.Push(glua.LString(err.Error()))
		return 2
	}
	l.Push(l.NewFunctionFromProto(p.proto))
	return 1
}
