package compiler

import (
	"github.com/google/cel-go/cel"

	"github.com/hookhealth/hookhealth/health"
)

// A variable becomes a local on first use, once for each way it is used.
type variable struct {
	translator
	conditions map[bool]code
	asValue    *value
}

func (c *compiler) declare(v health.Variable) error {
	t, err := c.parse(v.Expression, nil)
	if err != nil {
		return err
	}
	t.name = v.Name
	c.variables[v.Name] = &variable{translator: t, conditions: map[bool]code{}}

	// A trial run, so that a variable is refused whether or not a rule uses it.
	trial := newCompiler(c.env)
	for name, defined := range c.variables {
		copied := defined.translator
		copied.compiler, copied.block = trial, trial.top
		trial.variables[name] = &variable{translator: copied, conditions: map[bool]code{}}
	}
	if trial.variables[v.Name].get(); trial.err != nil {
		return trial.err
	}

	c.env, err = c.env.Extend(cel.Variable(variablePrefix+v.Name, t.tree.GetType(t.root().ID())))
	return err
}

func (v *variable) holds(want bool) code {
	if _, done := v.conditions[want]; !done {
		v.conditions[want] = v.local(v.is(v.root(), want), v.nameFor(v.root(), want, ""))
	}
	return v.conditions[want]
}

func (v *variable) get() value {
	if v.asValue == nil {
		stored := v.store(v.value(v.root()), v.name)
		v.asValue = &stored
	}
	return *v.asValue
}
