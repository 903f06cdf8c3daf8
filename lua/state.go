package lua

import (
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// reflectiveGlobals can reach the environment, a metatable or a raw table.
var reflectiveGlobals = map[string]bool{
	"_G": true, "getfenv": true, "setfenv": true, "module": true, "require": true, "package": true,
	"load": true, "loadstring": true, "getmetatable": true, "setmetatable": true, "newproxy": true,
	"rawget": true, "rawset": true, "debug": true, "coroutine": true, "channel": true, "io": true,
}

// idle holds VMs between evaluations. Only their stacks are reused: whatever a
// script can reach is made anew.
var idle = sync.Pool{New: func() any { return emptyState() }}

// newState returns a VM for p. Making one and opening its libraries costs more
// than most scripts do, so a script that cannot tell gets an idle VM, with just
// the globals that it names.
func newState(p *program, options Options) *glua.LState {
	if p.reflective {
		return fullState(options.OpenLibs)
	}
	l := idle.Get().(*glua.LState)
	l.Env = l.CreateTable(0, len(p.globals)+2)
	l.G.Global = l.Env
	l.SetMetatable(glua.LString(""), glua.LNil)

	model := closedGlobals()
	if options.OpenLibs {
		model = openGlobals()
		// The string library also gives strings their methods, so a script can use it
		// without naming it.
		methods := copyLibrary(l, model.RawGetString("string").(*glua.LTable))
		methods.RawSetString("__index", methods)
		l.SetMetatable(glua.LString(""), methods)
		l.SetGlobal("string", methods)
	}
	for _, name := range p.globals {
		value := model.RawGetString(name)
		if value == glua.LNil || name == "string" {
			continue
		}
		// Tables are copied since a script can change them. Functions are shared.
		if library, ok := value.(*glua.LTable); ok {
			value = copyLibrary(l, library)
		}
		l.SetGlobal(name, value)
	}
	return l
}

// release gives back a VM whose script ended without an error.
func release(l *glua.LState, p *program) {
	if !p.reflective {
		l.SetTop(0)
		l.RemoveContext()
		l.Env, l.G.Global = nil, nil
		idle.Put(l)
	}
}

// The globals of a full VM, which idle VMs copy from.
var (
	closedGlobals = sync.OnceValue(func() *glua.LTable { return fullState(false).G.Global })
	openGlobals   = sync.OnceValue(func() *glua.LTable { return fullState(true).G.Global })
)

func copyLibrary(l *glua.LState, library *glua.LTable) *glua.LTable {
	copied := l.CreateTable(0, 24)
	library.ForEach(copied.RawSetH)
	return copied
}

func emptyState() *glua.LState {
	// The registry has Argo CD's limit, but grows to it only if need be.
	return glua.NewState(glua.Options{
		SkipOpenLibs: true, RegistrySize: 128, RegistryGrowStep: 512, RegistryMaxSize: glua.RegistrySize,
	})
}

// fullState opens libraries in Argo CD's order, which matters: opening package
// a second time forgets the others, so require("string") always fails.
func fullState(openLibs bool) *glua.LState {
	l := emptyState()
	if openLibs {
		l.OpenLibs()
	}
	for _, open := range []glua.LGFunction{glua.OpenPackage, glua.OpenBase, glua.OpenTable} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	l.PreloadModule("os", openSafeOS)
	confine(l)
	return l
}
