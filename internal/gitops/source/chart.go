package source

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/redact"
	"github.com/hookhealth/hookhealth/internal/machine/program"
)

// A Chart is one in a chart repository. Its version may be a range, or empty for the latest.
type Chart struct {
	// Repository is a registry if it has no scheme, or has oci://.
	Repository string `json:"repository"`
	Name       string `json:"name"`
	Version    string `json:"version"`
}

func (c Chart) String() string {
	return strings.TrimSpace("chart "+c.Name+" "+c.Version) + " from " + redact.Text(c.Repository)
}

// Archive returns the path of a chart's archive in the cache.
func (s *Store) Archive(ctx context.Context, c Chart) (string, error) {
	c.Repository = strings.TrimRight(c.Repository, "/")
	return s.archives.Get(c, func() (string, error) {
		dir := s.cached("charts", strings.TrimPrefix(c.Repository, "oci://")+"/"+c.Name)
		entries, _ := os.ReadDir(dir) // There is none before the first pull.
		var versions []string
		for _, entry := range entries {
			versions = append(versions, strings.TrimSuffix(entry.Name(), archiveSuffix))
		}
		_, notExact := semver.StrictNewVersion(strings.TrimPrefix(c.Version, "v"))
		switch version := highest(cmp.Or(c.Version, "*"), versions); {
		case version != "" && (notExact == nil || s.Offline):
			return filepath.Join(dir, version+archiveSuffix), nil
		case s.Offline:
			return "", NeedsNetwork(c.String())
		}
		archive, err := s.pull(ctx, c, dir)
		if err != nil && noSuchChart.MatchString(err.Error()) {
			return "", MissingError{Name: c.String()}
		}
		return archive, cannotFetch(c.String(), err)
	})
}

const archiveSuffix = ".tgz"

// noSuchChart matches what Helm says when a repository's index lacks a chart or a version.
var noSuchChart = regexp.MustCompile(`chart "[^"]*"( version "[^"]*")? not found in|no chart (name|version) found`)

func (s *Store) pull(ctx context.Context, c Chart, cache string) (string, error) {
	dir, err := s.Scratch()
	if err != nil {
		return "", err
	}
	args := []string{"pull", "--destination=" + dir, "--version=" + c.Version}
	switch scheme, _, hasScheme := strings.Cut(c.Repository, "://"); {
	case !hasScheme || scheme == "oci":
		args = append(args, "--", "oci://"+strings.TrimPrefix(c.Repository, "oci://")+"/"+c.Name)
	case scheme != "https" && scheme != "http":
		return "", Unknownf("%s needs a plugin of Helm's", c)
	default:
		name, err := s.helmRepos.Get(c.Repository, func() (string, error) { return s.updateRepo(ctx, c.Repository) })
		if err != nil {
			return "", err
		}
		if name == "" {
			args = append(args, "--repo="+c.Repository, "--", c.Name)
		} else {
			args = append(args, "--", name+"/"+c.Name)
		}
	}
	if _, err := s.helm(ctx, args...); err != nil {
		return "", err
	}
	pulled, err := os.ReadDir(dir)
	if err != nil || len(pulled) != 1 {
		return "", cmp.Or(err, Transientf("helm pulled no archive for %s", c))
	}
	return keepArchive(filepath.Join(dir, pulled[0].Name()), cache)
}

// keepArchive files an archive under the version that it holds.
func keepArchive(pulled, cache string) (string, error) {
	files, err := unpackChart(pulled, filepath.Join(filepath.Dir(pulled), "files"), "the chart")
	if err != nil {
		return "", err
	}
	if _, err := semver.NewVersion(files.Revision); err != nil {
		return "", fmt.Errorf("the chart's version %q is not valid", files.Revision)
	}
	content, err := os.ReadFile(pulled)
	archive := filepath.Join(cache, files.Revision+archiveSuffix)
	return archive, cmp.Or(err, keep(archive, func(file string) error { return os.WriteFile(file, content, 0o600) }))
}

// helm fetches with the user's repositories and credentials, and leaves their cache alone.
func (s *Store) helm(ctx context.Context, args ...string) ([]byte, error) {
	cache := filepath.Join(s.scratch, "helm")
	env := []string{"HELM_CACHE_HOME=" + cache, "HELM_REPOSITORY_CACHE=" + cache}
	return s.run(ctx, program.Command{Name: program.Helm, Args: args, Env: env})
}

// updateRepo returns the name under which the user has added a repository, with any password
// for it, and fetches its index. It returns "" for a repository that is not among theirs.
func (s *Store) updateRepo(ctx context.Context, url string) (string, error) {
	// Helm 3 fails if there are none.
	listing, _ := s.helm(ctx, "repo", "list", "--output=json")
	var added []struct{ Name, URL string }
	_ = json.Unmarshal(listing, &added)
	for _, repo := range added {
		if strings.TrimRight(repo.URL, "/") == url {
			_, err := s.helm(ctx, "repo", "update", "--", repo.Name)
			return repo.Name, err
		}
	}
	return "", nil
}

// ChartTree returns the files of a chart.
func (s *Store) ChartTree(ctx context.Context, c Chart) (*Tree, error) {
	archive, err := s.Archive(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.trees.Get([2]string{"archive", archive}, func() (*Tree, error) {
		dir, err := s.Scratch()
		if err != nil {
			return nil, err
		}
		return unpackChart(archive, dir, "chart "+c.Name)
	})
}

func unpackChart(archive, dir, label string) (*Tree, error) {
	err := ReadArchive(archive, func(name string, content io.Reader) error {
		// All is in one folder, which has the chart's name.
		_, name, _ = strings.Cut(name, "/")
		if !filepath.IsLocal(name) {
			return nil
		}
		return WriteFile(filepath.Join(dir, name), content)
	})
	if err != nil {
		return nil, fmt.Errorf("unpack %s: %w", label, err)
	}
	t, err := newTree(dir, label, []string{"."})
	if err != nil {
		return nil, err
	}
	var chart Chart
	err = t.Unmarshal(kube.ChartFile, &chart)
	t.Revision = chart.Version
	return t, err
}

// maxChart is Helm's own limit on an unpacked chart.
const maxChart = 100 << 20

// ReadArchive visits each ordinary file in a chart's archive.
func ReadArchive(archive string, visit func(name string, content io.Reader) error) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(io.LimitReader(unzipped, maxChart)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(header.Name, entries)
		}
		if err != nil {
			return err
		}
	}
}

// WriteFile writes a scratch file, and makes the folders that it needs.
func WriteFile(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
