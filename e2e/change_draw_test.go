package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A drawer makes up a rewrite.
type drawer struct {
	*rand.Rand
	rewrite
	names int
}

func drawRewrite(seed uint64) rewrite {
	for random := rand.New(rand.NewPCG(seed, 1)); ; {
		d := &drawer{Rand: random}
		if d.drawPolicy(); d.oneIn(12) {
			d.drawParent()
		} else {
			d.drawBase()
			d.drawEdits()
		}
		if !slices.Equal(d.before, d.after) && !d.isLeftOut() {
			return d.rewrite
		}
	}
}

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d *drawer) drawPolicy() {
	if !d.oneIn(8) {
		d.automated = fmt.Sprintf("{prune: %t, selfHeal: %t, allowEmpty: %t}", !d.oneIn(4), d.oneIn(3), d.oneIn(3))
	}
	for _, option := range []string{"ServerSideApply=true", "PruneLast=true", "ApplyOutOfSyncOnly=true"} {
		if d.oneIn(5) {
			d.options = append(d.options, option)
		}
	}
	for _, option := range []string{"Replace=true", pick(d.Rand, "Prune=false", "Prune=confirm")} {
		if d.oneIn(8) {
			d.options = append(d.options, option)
		}
	}
	d.compareOptions = pick(d.Rand, "", "", "", "", "ServerSideDiff=true", "ServerSideDiff=false")
	if d.ignores = d.oneIn(5); d.ignores && d.oneIn(2) {
		d.options = append(d.options, "RespectIgnoreDifferences=true")
	}
}

func (d *drawer) name() string {
	d.names++
	return fmt.Sprint("o", d.names)
}

func (d *drawer) wave() int { return pick(d.Rand, 0, 0, 0, 0, -1, 1, 2) }

func (d *drawer) objectOptions() string {
	return pick(d.Rand, "Force=true", "Force=true", "Replace=true", "Force=true,Replace=true", "Force=true,Replace=true",
		"ServerSideApply=true", "ServerSideApply=false", "Prune=false", "Prune=confirm", "PruneLast=true")
}

func (d *drawer) object(kinds ...string) piece {
	kind := pick(d.Rand, kinds...)
	return piece{
		kind: kind, name: d.name(), wave: d.wave(), options: when(d.oneIn(3), d.objectOptions()),
		ignoresIfExtraneous: d.oneIn(10), hard: d.oneIn(4), spelt: d.oneIn(4) != (kind == "RoleBinding"), isLocked: d.oneIn(3),
	}
}

func (d *drawer) anyObject() piece {
	return d.object("ConfigMap", "Secret", "Job", "Service", "RoleBinding", "Deployment", claimKind)
}

func (d *drawer) asHook(p piece) piece {
	p.hook = pick(d.Rand, "PreSync", "PreSync", "Sync", "PostSync", "SyncFail")
	p.deletePolicy = pick(d.Rand, "", "", "BeforeHookCreation", "HookSucceeded", "HookFailed", "BeforeHookCreation,HookSucceeded")
	return p
}

func (d *drawer) hook() piece {
	p := d.asHook(d.object("Job", "Job", "Job", "Job", "ConfigMap", "Secret", claimKind))
	if p.isGenerated = d.oneIn(5); p.isGenerated {
		p.name += "-"
	}
	return p
}

// drawBase makes manifests whose first sync succeeds.
func (d *drawer) drawBase() {
	for range 1 + d.IntN(3) {
		d.before = append(d.before, d.anyObject())
	}
	for range d.IntN(3) {
		d.before = append(d.before, d.hook())
	}
	if d.oneIn(5) {
		claim, user := d.object(claimKind), d.object("Deployment")
		claim.wave, claim.hook, user.mounts = min(claim.wave, user.wave), when(d.oneIn(5), "PreSync"), claim.name
		d.before = append(d.before, claim, user)
	}
	if d.oneIn(12) {
		skipped := d.anyObject()
		skipped.hook = "Skip"
		d.before = append(d.before, skipped)
	}
}

func (d *drawer) drawEdits() {
	if d.oneIn(14) {
		// All goes, or all but the hooks.
		keepsHooks := d.oneIn(2)
		d.after = slices.DeleteFunc(slices.Clone(d.before), func(p piece) bool { return p.hook == "" || !keepsHooks })
		return
	}
	d.after = slices.Clone(d.before)
	for range 1 + d.IntN(4) {
		if len(d.after) > 0 {
			d.edit(d.IntN(len(d.after)))
		}
	}
	if d.oneIn(7) {
		d.needSecret()
	}
}

func (d *drawer) edit(i int) {
	p := &d.after[i]
	switch pickOne(d.Rand, strings.Fields("soft soft hard hard hard spell options wave role role add remove remove rename")) {
	case "soft":
		p.soft = true
	case "hard":
		if p.hard = !p.hard; d.oneIn(4) {
			p.options = d.objectOptions()
		}
	case "spell":
		p.spelt = !p.spelt
	case "options":
		p.options = when(p.options == "" || d.oneIn(2), d.objectOptions())
	case "wave":
		p.wave = d.wave() - 1
	case "role":
		d.changeRole(p)
	case "add":
		d.after = append(d.after, pick(d.Rand, d.anyObject(), d.hook()))
	case "remove":
		d.follow(p.name, "")
		d.after = slices.Delete(d.after, i, i+1)
	case "rename":
		name := d.name() + when(p.isGenerated, "-")
		d.follow(p.name, name)
		p.name = name
	}
}

// follow mostly has those that mount a claim go along with its change of name.
func (d *drawer) follow(from, to string) {
	for i, p := range d.after {
		if p.mounts == from && !d.oneIn(3) {
			d.after[i].mounts = to
		}
	}
}

func (d *drawer) changeRole(p *piece) {
	switch {
	case p.isGenerated, p.hook != "" && d.oneIn(3):
		*p = d.asHook(*p)
	case p.hook != "":
		p.hook, p.deletePolicy = "", ""
	case p.kind == "Deployment" || d.oneIn(4):
		p.hook = "Skip"
	default:
		*p = d.asHook(*p)
	}
}

// needSecret adds a hook that mounts a Secret, which is new or has been there all along.
func (d *drawer) needSecret() {
	hook, secret := d.asHook(d.object("Job")), d.object("Secret")
	hook.mounts = secret.name
	if d.oneIn(3) {
		d.before = append(d.before, secret)
	}
	d.after = append(d.after, hook, secret)
}

// drawParent takes a child Application from its parent.
func (d *drawer) drawParent() {
	d.after = []piece{d.object("ConfigMap")}
	d.before = []piece{d.after[0], {kind: "Application", cascades: !d.oneIn(4)}}
	d.child = []piece{d.anyObject(), d.anyObject(), d.hook()}
	d.child[0].options = pick(d.Rand, "", "Delete=false", "Delete=confirm")
}
