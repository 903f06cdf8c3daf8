package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/argocd/builtin"
	"github.com/hookhealth/hookhealth/internal/eval"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/report"
	"github.com/hookhealth/hookhealth/lua"
)

// Eval shows the health of each object in some paths. With explain, it says why each rule
// before the one that answered did not.
func (r Run) Eval(paths []string, explain bool) error {
	argo, err := r.argoCD()
	if err = cmp.Or(r.checkStdinIsFree(paths, "objects"), err); err != nil {
		return err
	}
	c, err := r.checks()
	if err != nil {
		return err
	}
	evaluator, err := r.evaluator(argo, c)
	if err != nil {
		return err
	}
	evaluator.Explain = explain
	if explain && c.bundle == nil {
		r.Notef("--config holds Lua and no rules, so --explain has nothing to add; use --rules in its place")
	}
	if evaluator.IgnoreErr != nil {
		r.Notef("no ignored fields are listed: %v", evaluator.IgnoreErr)
	}
	r.noteUnknownVersion(argo.Version)

	out := report.NewEvaluations(r.Stdout, r.Format)
	needSource, dependsOnVersion := 0, false
	unreadable, err := eachObject(r, r.list(paths, argo.Version), evaluator.Object, func(v eval.Evaluation) error {
		dependsOnVersion = dependsOnVersion || v.DependsOnVersion
		if v.Builtin.NeedsSource() {
			needSource++
		}
		return out.Write(v)
	})
	if err == nil {
		err = out.Close()
	}
	r.noteAssumedVersion(dependsOnVersion)
	if needSource > 0 {
		r.Notef("Argo CD has a built-in Lua check for %d of the objects; to see what it answers, %s",
			needSource, sourceFix("--argocd-source", argo.Version))
	}
	if err == nil && unreadable > 0 {
		return errReported
	}
	return err
}

func (r Run) evaluator(argo argoCD, c checks) (eval.Evaluator, error) {
	e, err := eval.New(lua.Options{OpenLibs: r.OpenLibs, Version: argo.Version}, argo.source, c.configs, c.bundle)
	e.Now = time.Now()
	return e, err
}

// sourceFix tells the user how to give a flag the source of a version.
func sourceFix(flag string, version argocd.Version) string {
	return fmt.Sprintf("add %s %s after running: %s", flag, builtin.SourceDir(version), builtin.SourceCommand(version))
}

// eachObject writes f of each object as it comes. It notes and counts what cannot be read,
// and fails if there is no object.
func eachObject[T any](r Run, paths []kube.Path, f func(kube.Object) T, write func(T) error) (unreadable int, err error) {
	isEmpty, count := true, 0
	take := func(outcome kube.Outcome[T]) {
		isEmpty = false
		if outcome.Note != "" {
			r.Note(outcome.Note)
		}
		if outcome.Err != nil {
			r.Explain(outcome.Err)
			unreadable++
		}
	}
	for _, path := range paths {
		r.Note(path.Notes...)
		// A failed command may have left an empty file among several.
		info, statErr := os.Stat(path.Name)
		switch {
		case path.Err != nil:
			take(kube.Outcome[T]{Err: path.Err})
		case len(path.Files) == 0 && !path.Shares:
			take(kube.Outcome[T]{Err: fmt.Errorf("%s: the folder holds no .yaml, .yml or .json file; name one that has manifests", path.Name)})
		case len(paths) > 1 && statErr == nil && info.Mode().IsRegular() && info.Size() == 0:
			r.Notef("%s is empty", path.Name)
		}
	}
	for outcome := range kube.Map(kube.Files(paths), f) {
		for _, result := range outcome.Results {
			if err := write(result); err != nil {
				return unreadable, err
			}
		}
		count += len(outcome.Results)
		take(outcome)
	}
	switch {
	case isEmpty:
		err = fmt.Errorf("the %w", errEmptyInput)
	case count == 0 && unreadable > 0:
		err = errReported
	case count == 0:
		err = errors.New("the input holds no objects; give it manifests, or what kubectl get -o yaml prints for a kind that has some")
	}
	return unreadable, err
}
