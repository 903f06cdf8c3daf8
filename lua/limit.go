package lua

import (
	"regexp"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// This file guards the operations that can allocate a great deal in one step,
// before the watch on the heap could notice. Argo CD has none of these limits.

const (
	// maxStringBytes is how much one evaluation may be charged for strings.
	maxStringBytes = 128 << 20
	// maxFreeOperand is the longest string that ".." is not charged for.
	maxFreeOperand = 256 << 10
	// maxIndex is the highest index at which a list may be written.
	maxIndex = 1 << 20
	// maxSubject is the longest string that may be searched or formatted.
	maxSubject = 1 << 20
)

// charge counts bytes that are about to be allocated at once.
func charge(l *glua.LState, bytes float64) {
	e := current(l)
	e.stringBytes += max(bytes, 0)
	if e.stringBytes > maxStringBytes {
		outOfMemory(l, "it built more than %d MiB of strings", maxStringBytes>>20)
	}
}

func outOfMemory(l *glua.LState, cause string, limit int) {
	abort(l, ErrMemory, "the script ran out of memory: "+cause, limit)
}

// chargeOperand charges one side of a "..". Short strings are free, or a message
// that is built in a loop would be charged for all its garbage. They add up slowly
// enough for the watch on the heap.
func chargeOperand(l *glua.LState) int {
	operand, _ := l.Get(1).(glua.LString)
	if len(operand) > maxFreeOperand {
		charge(l, float64(len(operand)))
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
	index, _ := key.(glua.LNumber)
	// From MaxArrayIndex on, gopher-lua keeps the entry in a map, which costs little.
	if index > maxIndex && index < glua.LNumber(glua.MaxArrayIndex) {
		outOfMemory(l, "a list grew past %d entries", maxIndex)
	}
}

func checkRawSet(l *glua.LState) { limitIndex(l, l.Get(2)) }

func checkInsert(l *glua.LState) {
	hasPosition := l.GetTop() > 2
	if hasPosition {
		limitIndex(l, glua.LNumber(l.CheckInt(2)))
	}
}

func chargeRepeat(l *glua.LState) {
	charge(l, float64(len(l.CheckString(1)))*float64(l.CheckInt(2)))
}

func chargeTableConcat(l *glua.LState) {
	list := l.CheckTable(1)
	separator := l.OptString(2, "")
	size := 0
	for i := range list.Len() {
		size += len(separator) + len(glua.LVAsString(list.RawGetInt(i+1)))
	}
	charge(l, float64(size))
}

var directive = regexp.MustCompile(`%[^a-zA-Z%]*`)

// chargeFormat charges each directive for the most that it could produce: the
// longest argument, and every number in it taken as a width.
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
	subject := l.CheckString(1)
	pattern := glua.LVAsString(l.Get(2))
	if len(subject) > maxSubject || len(pattern) > maxSubject {
		outOfMemory(l, "it searched or formatted a string of more than %d MiB", maxSubject>>20)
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
