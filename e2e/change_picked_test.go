package e2e

const pruning = "{prune: true}"

// rewriteOf makes an Application that prunes. Each pair is an object before and after, of which either may be the zero value.
func rewriteOf(pairs ...[2]piece) rewrite {
	r := rewrite{automated: pruning}
	for _, pair := range pairs {
		if pair[0] != (piece{}) {
			r.before = append(r.before, pair[0])
		}
		if pair[1] != (piece{}) {
			r.after = append(r.after, pair[1])
		}
	}
	return r
}

func comes(p piece) [2]piece { return [2]piece{1: p} }
func goes(p piece) [2]piece  { return [2]piece{0: p} }
func stays(p piece) [2]piece { return [2]piece{p, p} }

func edited(p piece, edit func(*piece)) [2]piece {
	pair := stays(p)
	edit(&pair[1])
	return pair
}

// gateRewrites have each way for a sync to end.
func gateRewrites() map[string]rewrite {
	settings, hook := piece{kind: "ConfigMap", name: "settings"}, piece{kind: "Job", name: "migrate", hook: "PreSync"}
	harmless, refused := func(p *piece) { p.soft = true }, func(p *piece) { p.hard = true }
	return map[string]rewrite{
		"only a hook changes": rewriteOf(stays(settings), edited(hook, refused)),
		"a hook runs, and an object is pruned and another made anew": rewriteOf(comes(hook), goes(settings),
			edited(piece{kind: "Deployment", name: "web", options: "Force=true"}, refused)),
		"an update is refused": rewriteOf(edited(piece{kind: "Secret", name: "key"}, refused),
			comes(piece{kind: "Job", name: "alert", hook: "SyncFail"})),
		"a hook needs a new Secret": rewriteOf(edited(settings, harmless), comes(piece{kind: "Secret", name: "key"}),
			comes(piece{kind: "Job", name: "migrate", hook: "PreSync", mounts: "key"})),
		"a prune needs confirmation": rewriteOf(stays(settings), goes(piece{kind: claimKind, name: "data", options: "Prune=confirm"})),
	}
}

// rareRewrites are those that a draw seldom has.
func rareRewrites() map[string]rewrite {
	object := func(name string, wave int) piece { return piece{kind: "ConfigMap", name: name, wave: wave} }
	refusedIn := func(wave int) [2]piece {
		return edited(piece{kind: "Secret", name: "key", wave: wave}, func(p *piece) { p.hard = true })
	}
	asHook := func(phase, policy string, wave int) [2]piece {
		return edited(piece{kind: "Job", name: "seed"}, func(p *piece) { p.hook, p.deletePolicy, p.wave = phase, policy, wave })
	}
	unpruned := func(r rewrite) rewrite {
		r.automated = "{}"
		return r
	}
	dropsType := func(from, to string) [2]piece {
		return edited(piece{kind: "Secret", name: "key", hard: true, options: from}, func(p *piece) { p.hard, p.options = false, to })
	}
	diffedOnServer := rewriteOf(dropsType("", ""))
	diffedOnServer.compareOptions = "ServerSideDiff=true"
	user, other := stays(piece{kind: "Deployment", name: "web", mounts: "data"}), comes(object("other", 0))
	return map[string]rewrite{
		"prunes move up": rewriteOf(goes(object("a", 0)), goes(object("b", 2)), refusedIn(1)),
		"a spared object keeps prunes down": rewriteOf(goes(object("a", 0)), refusedIn(1),
			goes(piece{kind: "ConfigMap", name: "b", wave: 2, options: "Prune=false"})),
		"a Sync hook before its prune":        rewriteOf(other, asHook("Sync", "", -1)),
		"a Sync hook after its prune":         rewriteOf(other, asHook("Sync", "", 1)),
		"a Sync hook after a skipped prune":   unpruned(rewriteOf(other, asHook("Sync", "", 1))),
		"a Sync hook with a skipped prune":    unpruned(rewriteOf(other, asHook("Sync", "", 0))),
		"a PostSync hook is not reached":      rewriteOf(refusedIn(1), asHook("PostSync", "", 0)),
		"a failure clears a new hook":         rewriteOf(refusedIn(0), asHook("PreSync", "HookFailed", 0)),
		"a failure comes before a prune":      rewriteOf(refusedIn(-1), asHook("SyncFail", "HookSucceeded", 0)),
		"the server's diff misses a drop":     diffedOnServer,
		"the client's diff misses a drop":     rewriteOf(dropsType("ServerSideApply=true", "ServerSideApply=true")),
		"a drop is missed after Replace":      rewriteOf(dropsType("Replace=true", "Replace=true")),
		"another kind of apply drops nothing": rewriteOf(dropsType("", "ServerSideApply=true")),
		"a forced hook runs again": rewriteOf(other,
			stays(piece{kind: "Job", name: "seed", hook: "PreSync", deletePolicy: "HookFailed", options: "Force=true,Replace=true"})),
		"a mounted claim is forced": rewriteOf(user, stays(piece{kind: claimKind, name: "data", options: "Force=true,Replace=true"}), other,
			comes(piece{kind: "Secret", name: "early", hook: "Sync"}), comes(piece{kind: "Job", name: "late", hook: "Sync"})),
		"a mounted claim is pruned": rewriteOf(user, goes(piece{kind: claimKind, name: "data"}), comes(object("later", 1))),
		"a child asks for confirmation": {
			automated: pruning, before: []piece{object("a", 0), {kind: "Application", cascades: true}}, after: []piece{object("a", 0)},
			child: []piece{object("b", 0), {kind: claimKind, name: "data", options: "Delete=confirm"}},
		},
	}
}
