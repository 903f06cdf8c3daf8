package lua

import (
	"strings"
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// forbidden lists the functions that reach outside the VM, besides all of io.
var forbidden = []string{
	"dofile", "loadfile", "_printregs", "package.loadlib", "channel.make",
	"os.execute", "os.exit", "os.remove", "os.rename", "os.setenv", "os.tmpname",
}

// checks run before the library function of the same name.
var checks = map[string]func(*glua.LState){
	"pairs":         completeArgument,
	"next":          completeArgument,
	"os.time":       completeArgument,
	"rawset":        checkRawSet,
	"table.insert":  checkInsert,
	"table.concat":  chargeTableConcat,
	"string.rep":    chargeRepeat,
	"string.format": chargeFormat,
	"string.find":   limitSubject,
	"string.match":  limitSubject,
	"string.gmatch": limitSubject, // string.gfind is the same function
	"string.gsub":   chargeSubstitution,
}

// confine changes a VM's libraries so that a script stays inside it.
func confine(l *glua.LState) {
	for name, check := range checks {
		runBefore(l, name, check)
	}
	for _, name := range forbidden {
		replace(l, name, forbid(name))
	}
	replace(l, "print", recordPrint)
	replace(l, "load", load)
	replace(l, "loadstring", loadString)
	replace(l, "os.getenv", emptyEnvironment)
	closeIO(l)

	// Of require's two loaders, the second searches the disk.
	loaders := l.GetField(l.GetGlobal("package"), "loaders").(*glua.LTable)
	loaders.RawSetInt(2, glua.LNil)
}

// libraryFunction finds a function by a name such as "os.exit". It reports false
// if that library is not open.
func libraryFunction(l *glua.LState, name string) (*glua.LFunction, bool) {
	value := glua.LValue(l.G.Global)
	for part := range strings.SplitSeq(name, ".") {
		if table, ok := value.(*glua.LTable); ok {
			value = table.RawGetString(part)
		}
	}
	fn, ok := value.(*glua.LFunction)
	return fn, ok
}

// replace changes the function itself and not its entry in the library, so that
// any other name for it changes too.
func replace(l *glua.LState, name string, with glua.LGFunction) {
	if fn, ok := libraryFunction(l, name); ok {
		fn.GFunction = with
	}
}

func runBefore(l *glua.LState, name string, check func(*glua.LState)) {
	fn, ok := libraryFunction(l, name)
	if !ok {
		return
	}
	original := fn.GFunction
	fn.GFunction = func(l *glua.LState) int {
		check(l)
		return original(l)
	}
}

func emptyEnvironment(l *glua.LState) int {
	l.Push(glua.LNil)
	return 1
}

// closeIO swaps the io library, if it is open, for one whose functions all refuse.
func closeIO(l *glua.LState) {
	io, ok := l.GetGlobal("io").(*glua.LTable)
	if !ok {
		return
	}
	closed := l.NewTable()
	io.ForEach(func(name, _ glua.LValue) {
		closed.RawSet(name, l.NewFunction(forbid("io."+name.String())))
	})
	// The library stands in for each stream, so io.stdout:write is refused as io.write.
	for _, stream := range []string{"stdin", "stdout", "stderr"} {
		closed.RawSetString(stream, closed)
	}
	l.SetGlobal("io", closed)
}

func forbid(name string) glua.LGFunction {
	return func(l *glua.LState) int {
		abort(l, ErrForbidden, "%s is not allowed: a script cannot use files, commands or the process", name)
		return 0
	}
}

// fullOS is gopher-lua's os library, which lends its functions to the safe one.
var fullOS = sync.OnceValue(func() *glua.LTable {
	l := emptyState()
	glua.OpenOs(l)
	return l.GetGlobal("os").(*glua.LTable)
})

func osFunction(name string) glua.LGFunction {
	return fullOS().RawGetString(name).(*glua.LFunction).GFunction
}

// openSafeOS gives require("os") the two functions that it has in Argo CD.
func openSafeOS(l *glua.LState) int {
	functions := map[string]glua.LGFunction{"time": safeTime, "date": osFunction("date")}
	l.Push(l.SetFuncs(l.NewTable(), functions))
	return 1
}

// safeTime is Argo CD's own os.time, which passes over fields that are strings.
func safeTime(l *glua.LState) int {
	if l.GetTop() > 0 {
		fields := l.NewTable()
		l.CheckTable(1).ForEach(func(key, value glua.LValue) {
			if value.Type() != glua.LTString {
				fields.RawSet(key, value)
			}
		})
		l.Replace(1, fields)
	}
	return osFunction("time")(l)
}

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
