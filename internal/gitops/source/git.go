package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// FindRoot returns the top of the Git checkout that a folder is in, or "".
func FindRoot(dir string) string {
	for dir = input.RealPath(dir); !input.Exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// address takes a URL, or the short form of SSH, apart into its host and its path.
var address = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/]*@)?([^/:]+)(?::\d+/|[:/]+)(.*?)(?:\.git)?/*$`)

// identity is the same for a repository over HTTPS and over SSH.
func identity(url string) string {
	return address.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
}

// Tree returns a repository at a revision: a branch, a tag, a range of tags or a commit.
func (s *Store) Tree(ctx context.Context, url, revision string) (*Tree, error) {
	url, revision = strings.TrimSpace(url), strings.TrimSpace(revision)
	if revision == "" {
		revision = head
	}
	s.asked.Store(url, true)
	dir, isLocal := s.local[identity(url)]
	if !isLocal {
		return s.fetch(ctx, url, revision)
	}
	c, err := s.checkout(ctx, dir)
	if err != nil {
		return nil, err
	}
	switch {
	case s.IsCheckout(url, revision):
		return s.Checkout, nil
	case c.isAt(revision):
		return c.Tree, nil
	}
	return s.trees.Get([2]string{dir, revision}, func() (*Tree, error) {
		// A shallow clone has few revisions, and not always the highest tag of a range.
		if commit := c.refs.resolve(revision); commit != "" && (s.Offline || !isRange(revision)) {
			if full, err := s.git(ctx, dir, "rev-parse", "--verify", commit+"^{commit}"); err == nil {
				// A partial clone has the commit, and not its files.
				if tree, err := s.unpack(ctx, dir, url, revision, full); !IsUnknown(err) {
					return tree, err
				}
			}
		}
		return s.fetch(ctx, url, revision)
	})
}

// IsCheckout reports whether the checkout stands for a repository at a revision.
func (s *Store) IsCheckout(url, revision string) bool {
	dir, isLocal := s.local[identity(url)]
	return isLocal && input.RealPath(dir) == s.working.root && s.working.isAt(cmp.Or(strings.TrimSpace(revision), head))
}

func (c *checkout) isAt(revision string) bool {
	return slices.Contains(c.standsFor, strings.TrimPrefix(revision, branches))
}

// A checkout is a repository on this machine.
type checkout struct {
	*Tree
	remotes []string
	refs    refs
	// standsFor has the revisions that the working tree is taken for.
	standsFor []string
}

func (s *Store) checkout(ctx context.Context, dir string) (*checkout, error) {
	dir = input.RealPath(dir)
	return s.checkouts.Get(dir, func() (c *checkout, err error) {
		c = &checkout{standsFor: []string{head, "main", "master"}}
		paths := []string{"."}
		if input.Exists(filepath.Join(dir, ".git")) {
			if paths, err = s.askGit(ctx, dir, c); err != nil {
				return nil, fmt.Errorf("read the checkout: %w", err)
			}
		}
		label := filepath.FromSlash(input.PathFrom(".", dir))
		if c.Tree, err = newTree(dir, label, paths); err != nil {
			return nil, err
		}
		c.IsEditable, c.Revision = true, c.refs[head]
		return c, nil
	})
}

var remoteSetting = regexp.MustCompile(`(?m)^remote\..*\.url=(.*)$`)

// askGit fills in what Git knows of a checkout, and returns the files that a commit of it would hold.
func (s *Store) askGit(ctx context.Context, dir string, c *checkout) ([]string, error) {
	files, err := s.git(ctx, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	// Each of these fails where there is nothing to tell, as in a repository without a commit.
	settings, _ := s.git(ctx, dir, "config", "--list")
	listing, _ := s.git(ctx, dir, "show-ref", "--head", "--dereference")
	branch, _ := s.git(ctx, dir, "symbolic-ref", "--short", head)
	trunk, _ := s.git(ctx, dir, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
	for _, match := range remoteSetting.FindAllStringSubmatch(settings, -1) {
		c.remotes = append(c.remotes, match[1])
	}
	c.refs = readRefs(listing)
	c.standsFor = append(c.standsFor, branch, strings.TrimPrefix(trunk, "origin/"))
	// These are other clones, such as the one that brings hookhealth into a CI job.
	return slices.DeleteFunc(splitNames(files), func(name string) bool { return strings.HasSuffix(name, "/") }), nil
}

func splitNames(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

// git runs a command that only reads a repository.
func (s *Store) git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := s.Run(ctx, s.gitCommand(dir, args...))
	return strings.TrimSuffix(string(out), "\n"), err
}

func (s *Store) gitCommand(dir string, args ...string) program.Command {
	settings := []string{
		"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}
	// A commit hook is given these, for the repository that it runs in.
	return program.Command{Name: program.Git, Args: append(settings, args...), Unset: []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}}
}

// unpack returns a commit of a repository on this machine.
func (s *Store) unpack(ctx context.Context, repository, url, revision, commit string) (*Tree, error) {
	return s.trees.Get([2]string{repository, "commit " + commit}, func() (*Tree, error) {
		root, err := s.Scratch()
		if err != nil {
			return nil, err
		}
		files, err := s.extract(ctx, repository, commit, root, "-c", "core.autocrlf=false")
		if err != nil {
			return nil, cannotFetch(url+" at "+revision, err)
		}
		t, err := newTree(root, redact.Text(url)+" at "+revision, files)
		if err == nil {
			t.Revision, t.IsPinned = commit, s.local[identity(url)] != ""
		}
		return t, err
	})
}

// extract writes the files of a commit into a folder, and returns their names. It goes through an
// index of its own, since "git archive" would leave out what is marked export-ignore.
func (s *Store) extract(ctx context.Context, repository, commit, into string, settings ...string) ([]string, error) {
	dir, err := s.Scratch()
	if err != nil {
		return nil, err
	}
	var files []byte
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all"}, {"ls-files", "-z"}} {
		c := s.gitCommand(repository, slices.Concat(settings, []string{"--work-tree", into}, args)...)
		c.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
		if files, err = s.Run(ctx, c); err != nil {
			return nil, err
		}
	}
	return splitNames(string(files)), nil
}

// fetch returns a revision from the cache, which holds each commit as a repository of its own.
func (s *Store) fetch(ctx context.Context, url, revision string) (*Tree, error) {
	return s.trees.Get([2]string{"remote " + url, revision}, func() (*Tree, error) {
		commit, err := s.commitOf(ctx, url, revision)
		if err != nil {
			return nil, err
		}
		repository := filepath.Join(s.cached("git", url), commit)
		switch {
		case input.Exists(repository):
		case s.Offline:
			return nil, NeedsNetwork(url + " at " + revision)
		default:
			if err := keep(repository, func(dir string) error { return s.download(ctx, dir, url, commit) }); err != nil {
				return nil, cannotFetch(url, err)
			}
		}
		full, err := s.git(ctx, repository, "rev-parse", "--verify", commit+"^{commit}")
		if errors.As(err, new(program.Failure)) {
			return nil, errors.Join(MissingError{Name: "the revision " + revision + " of " + url}, os.RemoveAll(repository))
		} else if err != nil {
			return nil, err
		}
		return s.unpack(ctx, repository, url, revision, full)
	})
}

func (s *Store) commitOf(ctx context.Context, url, revision string) (string, error) {
	if fullCommit.MatchString(revision) {
		return strings.ToLower(revision), nil
	}
	known, err := s.refs.Get(url, func() (refs, error) { return s.remoteRefs(ctx, url) })
	switch commit := known.resolve(revision); {
	case err != nil || commit != "":
		return commit, err
	case s.Offline:
		return "", NeedsNetwork(url + " at " + revision)
	}
	return "", MissingError{Name: "the revision " + revision + " of " + url}
}

// remoteRefs asks the server. Offline, it has what the server said last, if anything.
func (s *Store) remoteRefs(ctx context.Context, url string) (refs, error) {
	last := filepath.Join(s.cached("git", url), "refs")
	if s.Offline {
		listing, _ := os.ReadFile(last)
		return readRefs(string(listing)), nil
	}
	listing, err := s.run(ctx, s.gitCommand(s.scratch, "ls-remote", "--", url))
	if err != nil {
		return nil, cannotFetch(url, err)
	}
	return readRefs(string(listing)), keep(last, func(file string) error { return os.WriteFile(file, listing, 0o600) })
}

func (s *Store) download(ctx context.Context, dir, url, commit string) error {
	if _, err := s.git(ctx, s.scratch, "init", "--quiet", "--bare", "--template=", dir); err != nil {
		return err
	}
	_, err := s.run(ctx, s.gitCommand(dir, "fetch", "--quiet", "--no-write-fetch-head", "--depth=1", "--", url, commit))
	if errors.As(err, new(program.Failure)) {
		// A short commit cannot be asked for, and not every server gives a full one by itself.
		_, err = s.run(ctx, s.gitCommand(dir, "fetch", "--quiet", "--no-write-fetch-head", "--tags", "--", url, "refs/heads/*:refs/heads/*"))
	}
	return err
}
