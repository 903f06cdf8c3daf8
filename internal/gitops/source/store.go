// Package source gets the files that an Application's sources name: the checkout, other
// repositories and revisions, and charts. It writes only to a scratch folder and to the user's cache.
//
// Start with [Open]. Each source is a [Tree]. The package has no network code: git and helm fetch.
package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookhealth/hookhealth/internal/machine/parallel"
	"github.com/hookhealth/hookhealth/internal/machine/program"
	"github.com/hookhealth/hookhealth/internal/suggest"
	"github.com/hookhealth/hookhealth/internal/yamlfile/input"
)

// An UnknownError says why there is no telling what Argo CD would get. Any other error
// about a source is one that Argo CD would have too.
type UnknownError struct {
	Reason string
	// IsOffline is set if the network would have told, and IsTransient if another machine, or another day, might.
	IsOffline, IsTransient bool
}

func (e UnknownError) Error() string { return e.Reason }

// IsUnknown reports whether an error is an [UnknownError].
func IsUnknown(err error) bool { return errors.As(err, &UnknownError{}) }

// IsTransient reports whether an error is an [UnknownError] that is no fact about the repository.
func IsTransient(err error) bool {
	unknown, _ := errors.AsType[UnknownError](err)
	return unknown.IsTransient
}

// Transientf returns such an error.
func Transientf(format string, args ...any) error {
	return UnknownError{Reason: fmt.Sprintf(format, args...), IsTransient: true}
}

// Unknownf returns an [UnknownError].
func Unknownf(format string, args ...any) error {
	return UnknownError{Reason: fmt.Sprintf(format, args...)}
}

// NeedsNetwork returns the [UnknownError] of an offline store for something that it lacks.
func NeedsNetwork(what string) error {
	return UnknownError{Reason: what + " needs the network", IsOffline: true}
}

// Options say where sources are.
type Options struct {
	// Root is the top of the checkout. It need not be under Git.
	Root string
	// Nearby has the folder in which each of some repositories is checked out, by URL.
	Nearby map[string]string
	// Offline keeps every program from the network.
	Offline bool
	// Base, unless it is empty, names the revision that the checkout is to be merged into.
	Base string
}

// A Store gets sources, each once. It is safe for concurrent use.
type Store struct {
	Options
	// Checkout is the working tree under Root, or in a [Base] what stands in its place.
	Checkout *Tree
	*shared
}

// shared is what a store and its base have in common.
type shared struct {
	scratch string
	working *checkout
	// local has the folder of each repository that is on this machine, by its identity.
	local     map[string]string
	checkouts parallel.Memo[string, *checkout]
	trees     parallel.Memo[[2]string, *Tree]
	refs      parallel.Memo[string, refs]
	archives  parallel.Memo[Chart, string]
	helmRepos parallel.Memo[string, string]
	// asked has the URL of each repository that a source has named.
	asked sync.Map
}

// Open reads the checkout. The caller must close the store.
func Open(ctx context.Context, o Options) (*Store, error) {
	scratch, err := os.MkdirTemp("", "hookhealth-")
	if err != nil {
		return nil, err
	}
	s := &Store{Options: o, shared: &shared{scratch: scratch, local: map[string]string{}}}
	own, err := s.checkout(ctx, o.Root)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.Checkout, s.working = own.Tree, own
	own.standsFor = append(own.standsFor, own.branchOf(o.Base))
	for _, remote := range own.remotes {
		s.local[identity(remote)] = o.Root
	}
	for url, dir := range o.Nearby {
		s.local[identity(url)] = dir
	}
	return s, nil
}

// Close removes every scratch file.
func (s *Store) Close() error { return os.RemoveAll(s.scratch) }

// Unmatched returns "" if any source has been on this machine, and otherwise the repository
// that is most likely to be the checkout: a fork, and a clone of a mirror, have other remotes.
func (s *Store) Unmatched() string {
	var urls []string
	for url := range s.asked.Range {
		if s.local[identity(url.(string))] != "" {
			return ""
		}
		urls = append(urls, url.(string))
	}
	if urls == nil {
		return ""
	}
	slices.Sort(urls)
	name := filepath.Base(input.RealPath(s.Root))
	return slices.MinFunc(urls, func(a, b string) int {
		return suggest.Slips(path.Base(identity(a)), name) - suggest.Slips(path.Base(identity(b)), name)
	})
}

// Scratch returns a new folder, which lasts no longer than the store.
func (s *Store) Scratch() (string, error) { return os.MkdirTemp(s.scratch, "") }

// Run runs a program that is to fetch nothing, whether or not the store is offline.
func (s *Store) Run(ctx context.Context, c program.Command) ([]byte, error) {
	c.Env = append(c.Env, "GIT_ALLOW_PROTOCOL=")
	return s.run(ctx, c)
}

// noProxy is an address that nothing can listen on.
const noProxy = "http://127.0.0.1:0"

func (s *Store) run(ctx context.Context, c program.Command) ([]byte, error) {
	env := []string{
		"TMPDIR=" + s.scratch, "HELM_PLUGINS=" + filepath.Join(s.scratch, "no-plugins"), "HELM_DEBUG=", "KUBECONFIG=" + os.DevNull,
		"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LFS_SKIP_SMUDGE=1",
		// The others would let a manifest run a command, or read another repository on this machine.
		"GIT_ALLOW_PROTOCOL=https:http:ssh:git",
	}
	if s.Offline {
		// What needs the network is refused before any program runs. This stops what that overlooks.
		env = append(env, "GIT_ALLOW_PROTOCOL=", "HTTP_PROXY="+noProxy, "HTTPS_PROXY="+noProxy, "NO_PROXY=", "no_proxy=")
	}
	c.Env = slices.Concat(env, c.Env)
	out, err := c.Output(ctx)
	if errors.Is(err, program.ErrLimit) {
		return nil, Transientf("%v", err)
	}
	return out, err
}

// cached returns the folder for what comes from a URL, which may hold a password.
func (s *Store) cached(kind, url string) string {
	cache, err := os.UserCacheDir()
	// A container's user may have no home, and then nothing is kept.
	if err != nil || !s.Offline && os.MkdirAll(filepath.Join(cache, "hookhealth"), 0o700) != nil {
		cache = s.scratch
	}
	return filepath.Join(cache, "hookhealth", kind, fmt.Sprintf("%x", sha256.Sum256([]byte(url)))[:32])
}

// keep has fill make a file or a folder, and then moves that to its place in the cache. So
// neither Ctrl-C nor another run at the same time can leave half of one there.
func keep(path string, fill func(unfinished string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".unfinished-")
	if err != nil {
		return err
	}
	unfinished := filepath.Join(dir, "content")
	if err = fill(unfinished); err == nil {
		if err = os.Rename(unfinished, path); input.Exists(path) {
			err = nil
		}
	}
	return errors.Join(err, os.RemoveAll(dir))
}

// cannotFetch words the failure of a program that went to the network. Argo CD may have other credentials.
func cannotFetch(what string, err error) error {
	if failure, ok := errors.AsType[program.Failure](err); ok {
		return Transientf("%s cannot be fetched: %s", what, strings.Join(strings.Fields(string(failure)), " "))
	}
	return err
}
