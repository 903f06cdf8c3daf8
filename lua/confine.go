package lua

import (
	"regexp"
	"strconv"
	"strings"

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
	"rawset":        func(l *glua.LState) { limitIndex(l, l.Get(2)) },
	"table.insert":  checkInsert,
	"table.concat":  chargeTableConcat,
	"string.rep":    func(l *glua.LState) { charge(l, float64(len(l.CheckString(1)))*float64(l.CheckInt(2))) },
	"string.format": chargeFormat,
	"string.find":   limitSubject,
	"string.match":  limitSubject,
	"string.gmatch": limitSubject, // string.gfind is the same function
	"string.gsub":   chargeSubstitution,
}

// confine changes a VM's libraries so that a script stays inside it.
func confine(l *glua.LState) {
	replace := func(name string, with func(original glua.LGFunction) glua.LGFunction) {
		value := glua.LValue(l.G.Global)
		for part := range strings.SplitSeq(name, ".") {
			if table, ok := value.(*glua.LTable); ok {
				value = table.RawGetString(part)
			}
		}
		if fn, ok := value.(*glua.LFunction); ok {
			fn.GFunction = with(fn.GFunction)
		}
	}
	for name, check := range checks {
		replace(name, func(original glua.LGFunction) glua.LGFunction {
			return func(l *glua.LState) int { check(l); return original(l) }
		})
	}
	for _, name := range forbidden {
		replace(name, func(glua.LGFunction) glua.LGFunction { return forbid(name) })
	}
	for name, fn := range map[string]glua.LGFunction{
		"print": recordPrint, "load": load, "loadstring": loadString,
		"os.getenv": func(l *glua.LState) int { l.Push(glua.LNil); return 1 },
	} {
		replace(name, func(glua.LGFunction) glua.LGFunction { return fn })
	}

	if io, ok := l.GetGlobal("io").(*glua.LTable); ok {
		closed := l.NewTable()
		io.ForEach(func(name, _ glua.LValue) { closed.RawSet(name, l.NewFunction(forbid("io."+name.String()))) })
		for _, stream := range []string{"stdin", "stdout", "stderr"} {
			closed.RawSetString(stream, closed)
		}
		l.SetGlobal("io", closed)
	}
	// Of require's two loaders, the second searches the disk.
	l.GetField(l.GetGlobal("package"), "loaders").(*glua.LTable).RawSetInt(2, glua.LNil)
}

func forbid(name string) glua.LGFunction {
	return func(l *glua.LState) int {
		abort(l, "%s is not allowed: a script cannot use files, commands or the process", name)
		return 0
	}
}

func loadString(l *glua.LState) int { return loadChunk(l, l.CheckString(1), l.OptString(2, chunkName)) }

func load(l *glua.LState) int {
	reader, name := l.CheckFunction(1), l.OptString(2, "?")
	var source strings.Builder
	for {
		l.Push(reader)
		l.Call(0, 1)
		piece := glua.LVAsString(l.Get(-1))
		if l.Pop(1); piece == "" {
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

// chargeOperand passes over short strings, or a message that is built in a loop
// would be charged for all its garbage. The heap watch sees those in time.
func chargeOperand(l *glua.LState) int {
	if s, ok := l.Get(1).(glua.LString); ok && len(s) > maxFreeOperand {
		charge(l, float64(len(s)))
	}
	l.Push(l.Get(1))
	return 1
}

func checkIndex(l *glua.LState) int {
	limitIndex(l, l.Get(1))
	l.Push(l.Get(1))
	return 1
}

// limitIndex stops a write for which gopher-lua would fill every slot below.
func limitIndex(l *glua.LState, key glua.LValue) {
	if n, ok := key.(glua.LNumber); ok && n > maxIndex && n < glua.LNumber(glua.MaxArrayIndex) {
		abort(l, "the script ran out of memory: a list grew past %d entries", maxIndex)
	}
}

func checkInsert(l *glua.LState) {
	if l.GetTop() > 2 {
		limitIndex(l, glua.LNumber(l.CheckInt(2)))
	}
}

func chargeTableConcat(l *glua.LState) {
	list, separator, size := l.CheckTable(1), len(l.OptString(2, "")), 0
	for i := range list.Len() {
		size += separator + len(glua.LVAsString(list.RawGetInt(i+1)))
	}
	charge(l, float64(size))
}

var directive = regexp.MustCompile(`%[^a-zA-Z%]*`)

func chargeFormat(l *glua.LState) {
	longest := 0
	for i := range l.GetTop() {
		longest = max(longest, len(glua.LVAsString(l.Get(i+1))))
	}
	limitSubject(l)
	for _, flags := range directive.FindAllString(l.CheckString(1), -1) {
		size := float64(longest)
		for number := range strings.FieldsFuncSeq(flags, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.ParseFloat(number, 64)
			size += width
		}
		charge(l, size)
	}
}

func limitSubject(l *glua.LState) {
	if len(l.CheckString(1)) > maxSubject || len(glua.LVAsString(l.Get(2))) > maxSubject {
		abort(l, "the script ran out of memory: it searched or formatted a string of more than %d MiB", maxSubject>>20)
	}
}

// chargeSubstitution charges a string replacement for the most that it could
// produce, and any other as it produces it.
func chargeSubstitution(l *glua.LState) {
	limitSubject(l)
	switch replacement := l.Get(3).(type) {
	case glua.LString:
		charge(l, float64(len(l.CheckString(1))+1)*float64(len(replacement)))
	case *glua.LTable:
		l.Replace(3, l.NewFunction(func(l *glua.LState) int {
			l.Push(l.GetTable(replacement, l.Get(1)))
			return chargeResult(l)
		}))
	case *glua.LFunction:
		l.Replace(3, l.NewFunction(func(l *glua.LState) int {
			l.Insert(replacement, 1)
			l.Call(l.GetTop()-1, 1)
			return chargeResult(l)
		}))
	}
}

func chargeResult(l *glua.LState) int {
	charge(l, float64(len(glua.LVAsString(l.Get(-1)))))
	return 1
}
