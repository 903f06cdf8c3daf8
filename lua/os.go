package lua

import (
	"sync"

	glua "github.com/yuin/gopher-lua"
)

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
