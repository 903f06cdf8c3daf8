package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// A Base is a store in which the checkout is as it was before a change. Its files go by the
// names that they have in the working tree, and [Store.OnDisk] says where they are.
type Base struct {
	*Store
	// Messages has those of the commits since then.
	Messages string
	// IsBehind is set if the revision has gone on since the change left it.
	IsBehind bool

	touched parallel.Memo[string, bool]
}

// OpenBase returns the merge base of HEAD and the revision in the options. It lasts as long as the store.
func (s *Store) OpenBase(ctx context.Context) (*Base, error) {
	commit, tip, err := s.mergeBase(ctx)
	if err != nil {
		return nil, err
	}
	root, err := s.Scratch()
	if err != nil {
		return nil, err
	}
	tree, err := s.extractAll(ctx, s.working.root, commit, root)
	if errors.As(err, new(program.Failure)) {
		const cure = "get them with: git fetch --refetch --no-filter"
		return nil, fmt.Errorf("this clone lacks the files of %.12s, as a partial one does; %s", commit, cure)
	} else if err != nil {
		return nil, err
	}
	tree.label, tree.Revision, tree.IsEditable = s.working.label, commit, true
	messages, err := s.git(ctx, s.working.root, "log", "--no-show-signature", "--format=%B", commit+".."+head, "--")
	return &Base{Store: &Store{Options: s.Options, Checkout: tree, shared: s.shared}, Messages: messages, IsBehind: tip != commit}, err
}

// extractAll adds each submodule that the working tree has, or it would look as if the change had brought that.
func (s *Store) extractAll(ctx context.Context, repository, commit, into string) (*Tree, error) {
	files, err := s.extract(ctx, repository, commit, into)
	if err != nil {
		return nil, err
	}
	tree, err := newTree(into, "", files)
	if err != nil || tree.submodules == nil {
		return tree, err
	}
	for _, name := range tree.submodules {
		pinned, err := s.git(ctx, repository, "rev-parse", "--verify", commit+":"+name)
		if clone := filepath.Join(repository, name); err == nil && input.Exists(filepath.Join(clone, ".git")) {
			// One that lacks the commit stays empty, and what needs it is then skipped.
			_, _ = s.extractAll(ctx, clone, pinned, filepath.Join(into, name))
		}
	}
	return newTree(into, "", files)
}

// mergeBase returns the commit that the revision itself names too.
func (s *Store) mergeBase(ctx context.Context) (base, tip string, err error) {
	dir := s.working.root
	if !input.Exists(filepath.Join(dir, ".git")) {
		return "", "", errors.New("there is no Git repository here to take the base from; work in a clone, or make one with: " +
			"git init -b main && git add . && git commit -m base")
	}
	answer, _ := s.git(ctx, dir, "rev-parse", "--is-shallow-repository") // A failure shows in the next call.
	isShallow := answer == "true"
	// A clone in CI has its remote's branches, and none of its own.
	for _, revision := range []string{s.Base, "origin/" + s.Base} {
		commit, err := s.git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
		if err != nil {
			continue
		}
		switch base, err := s.git(ctx, dir, "merge-base", commit, head); {
		case err == nil:
			return base, commit, nil
		case isShallow:
			return "", "", fmt.Errorf("this clone is too shallow to show where HEAD left %s; get the rest with: git fetch --unshallow", s.Base)
		}
		return "", "", fmt.Errorf("%s shares no commit with HEAD; name a branch that does, from: git branch --all", s.Base)
	}
	return "", "", fmt.Errorf("this clone has no revision %q; %s", s.Base, s.working.fetchAdvice(s.Base, isShallow))
}

var plainBranch = regexp.MustCompile(`^\w[\w./-]*$`)

func (c *checkout) fetchAdvice(revision string, isShallow bool) string {
	fetch, branch := "git fetch", c.branchOf(revision)
	if isShallow {
		fetch += " --unshallow"
	}
	switch {
	case strings.Contains(revision, ".."):
		return "name one revision, and no range"
	case len(c.remotes) > 0 && fullCommit.MatchString(revision):
		return "get it with: " + fetch + " origin " + revision
	case len(c.remotes) > 0 && plainBranch.MatchString(branch) && !shortCommit.MatchString(branch):
		return fmt.Sprintf("if it is a branch, get it with: %s origin %s:refs/remotes/origin/%[2]s", fetch, branch)
	case isShallow:
		return "get the rest of its history with: " + fetch
	}
	return "see those that it has with: git log --oneline --decorate --all"
}

// branchOf takes the remote from the name of a branch.
func (c *checkout) branchOf(revision string) string {
	revision = strings.TrimPrefix(strings.TrimPrefix(revision, branches), "refs/remotes/")
	if _, branch, _ := strings.Cut(revision, "/"); c.refs["refs/remotes/"+revision] != "" {
		return branch
	}
	return strings.TrimPrefix(revision, "origin/")
}

// OnDisk returns where the file is that a path from the working folder names. Only for a [Base] is that another place.
func (s *Store) OnDisk(name string) string {
	if inTree, isIn := s.working.locate(name); isIn && s.Checkout != s.working.Tree {
		return filepath.Join(s.Checkout.root, inTree)
	}
	return name
}

// IsTouched reports whether the change adds, alters or removes any file in the folder of one that is on disk, on either side.
func (b *Base) IsTouched(onDisk string) bool {
	name, isIn := b.Checkout.locate(onDisk)
	if !isIn {
		name, _ = b.working.locate(onDisk)
	}
	dir := path.Dir(filepath.ToSlash(name))
	isTouched, _ := b.touched.Get(dir, func() (bool, error) {
		return slices.ContainsFunc(slices.Concat(b.Checkout.Under(dir), b.working.Under(dir)), func(file string) bool {
			if path.Dir(file) != dir {
				return false
			}
			// One that cannot be read counts as empty.
			before, _ := b.Checkout.Read(file)
			after, _ := b.working.Read(file)
			return !bytes.Equal(before, after)
		}), nil
	})
	return isTouched
}

// locate returns the path in the tree for one from the working folder.
func (t *Tree) locate(name string) (inTree string, isIn bool) {
	full := name
	if !filepath.IsAbs(name) {
		full = filepath.Join(input.RealPath("."), name)
	}
	// The folder may be gone, or be reached through a link.
	for _, full := range []string{full, input.Identity(name)} {
		if inTree, err := filepath.Rel(t.root, full); err == nil && filepath.IsLocal(inTree) {
			return inTree, true
		}
	}
	return "", false
}
