package flow

import "github.com/yuin/gopher-lua/ast"

// An analysis follows the paths through one chunk.
type analysis struct {
	*usage
	// overwritten has the values that some assignment replaces, and replaced their trees.
	overwritten map[Value]bool
	replaced    map[*tree]bool
	inFunction  bool
	// atBreak is the state at the breaks of the current loop.
	atBreak state
	// loops counts the loops around the current statement.
	loops   int
	returns []Return
	unmade  []Unmade
}

// block returns the state after some statements, or nil if no path gets there.
func (a *analysis) block(stmts []ast.Stmt, s state) state {
	// The block's locals hide the outer variables of the same names until it ends.
	hidden := state{}
	for _, stmt := range stmts {
		if s == nil {
			break
		}
		if local, ok := stmt.(*ast.LocalAssignStmt); ok {
			for _, name := range local.Names {
				if _, saved := hidden[name]; !saved {
					hidden[name] = s.get(name)
				}
			}
		}
		s = a.statement(stmt, s)
	}
	for name, v := range hidden {
		s = s.with(name, v)
	}
	return s
}

func (a *analysis) statement(stmt ast.Stmt, s state) state {
	switch st := stmt.(type) {
	case *ast.LocalAssignStmt:
		for i, name := range st.Names {
			s = s.with(name, a.nth(st.Exprs, i, s, st.Line()))
		}
	case *ast.AssignStmt:
		before := s
		for i, target := range st.Lhs {
			s = a.assign(s, target, a.nth(st.Rhs, i, before, st.Line()))
		}
	case *ast.DoBlockStmt:
		return a.block(st.Stmts, s)
	case *ast.IfStmt:
		if _, always := st.Condition.(*ast.TrueExpr); always {
			return a.block(st.Then, s)
		}
		tested := s.forget(st.Condition)
		return merge(a.block(st.Then, tested), a.block(st.Else, tested))
	case *ast.WhileStmt:
		_, endless := st.Condition.(*ast.TrueExpr)
		return a.loop(st.Stmts, s.forget(st.Condition), endless)
	case *ast.RepeatStmt:
		return a.loop(st.Stmts, s, false).forget(st.Condition)
	case *ast.NumberForStmt:
		return a.loop(st.Stmts, s, false)
	case *ast.GenericForStmt:
		for _, name := range st.Names {
			s = s.with(name, unknown)
		}
		return a.loop(st.Stmts, s, false)
	case *ast.BreakStmt:
		a.atBreak = merge(a.atBreak, s)
		return nil
	case *ast.FuncCallStmt:
		if dottedName(st.Expr.(*ast.FuncCallExpr).Func) == "error" {
			return nil
		}
	case *ast.ReturnStmt:
		a.addReturn(st, s)
		return nil
	}
	return s
}

func (a *analysis) addReturn(stmt *ast.ReturnStmt, s state) {
	// Of several results, Argo CD takes the last.
	v := a.nth(stmt.Exprs, max(len(stmt.Exprs)-1, 0), s, stmt.Line())
	a.returns = append(a.returns, Return{
		Line:            stmt.Line(),
		InFunction:      a.inFunction,
		Value:           v.self.list(),
		Status:          v.status.list(),
		Message:         v.message.list(),
		DeletionMessage: v.deletionMessage.list(),
		IsPlainNil:      isPlainNil(stmt),
	})
}

func isPlainNil(stmt *ast.ReturnStmt) bool {
	if len(stmt.Exprs) == 0 {
		return true
	}
	_, isNil := stmt.Exprs[len(stmt.Exprs)-1].(*ast.NilExpr)
	return isNil
}

// loop goes through a body once. A second time would add only what one round
// hands to the next, and nested loops would make that exponential.
func (a *analysis) loop(body []ast.Stmt, s state, endless bool) state {
	outer := a.atBreak
	defer func() { a.atBreak = outer }()
	a.atBreak = nil
	a.loops++
	after := a.block(body, s)
	a.loops--
	if endless {
		return a.atBreak
	}
	return merge(merge(s, after), a.atBreak)
}

func (a *analysis) assign(s state, target ast.Expr, value variable) state {
	switch t := target.(type) {
	case *ast.IdentExpr:
		if !a.matters(t.Value) {
			return s
		}
		old := s.get(t.Value)
		a.overwrite(old.self, old.status, old.message, old.deletionMessage)
		return s.with(t.Value, value)
	case *ast.AttrGetExpr:
		name, ok := t.Object.(*ast.IdentExpr)
		if !ok {
			return s
		}
		a.checkMade(name, s)
		v := s.get(name.Value).indexed()
		switch fieldName(t.Key) {
		case "status":
			a.overwrite(v.status)
			v.status = value.self
		case "message":
			a.overwrite(v.message)
			v.message = value.self
		case "deletionmessage":
			a.overwrite(v.deletionMessage)
			v.deletionMessage = value.self
		case computed:
			v = v.withUnknownFields()
		}
		return s.with(name.Value, v)
	}
	return s
}

func (a *analysis) overwrite(places ...values) {
	for _, place := range places {
		place.visit(a.replaced, func(v Value) { a.overwritten[v] = true })
	}
}
