// Package program runs the user's helm, kustomize and git: without a shell or a terminal, within
// limits on time and output, and so that nothing that they start outlives them.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// The limits of one run.
const (
	maxTime   = 3 * time.Minute
	maxOutput = 64 << 20
)

// A Name is that of a program on the PATH.
type Name string

// The programs.
const (
	Helm      Name = "helm"
	Kustomize Name = "kustomize"
	Git       Name = "git"
)

var howToInstall = map[Name]string{
	Helm:      "https://helm.sh/docs/intro/install/",
	Kustomize: "https://kubectl.docs.kubernetes.io/installation/kustomize/",
	Git:       "https://git-scm.com/downloads",
}

// A MissingError is for a program that is not installed.
type MissingError struct{ Name Name }

func (e MissingError) Error() string {
	return fmt.Sprintf("%s is needed, and is not on the PATH; install it with your package manager, or as %s says",
		e.Name, howToInstall[e.Name])
}

// A Failure is what a program said when it failed.
type Failure string

func (f Failure) Error() string { return string(f) }

// ErrLimit is wrapped by the error of a program that was stopped at a limit.
var ErrLimit = errors.New("passed the limit")

// A Command is one run of a program.
type Command struct {
	Name Name
	Args []string
	// Dir is best left empty, since version managers choose a program by the working folder.
	Dir string
	// Env is laid over the user's environment, from which the names in Unset are taken out.
	Env, Unset []string
}

// Output runs the command, and returns its standard output.
func (c Command) Output(ctx context.Context) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(maxTime, func() { stop(fmt.Errorf("%s %w of %s", c.Name, ErrLimit, maxTime)) })
	defer timer.Stop()
	overflow := func() { stop(fmt.Errorf("%s %w of %d MiB of output", c.Name, ErrLimit, maxOutput>>20)) }
	stdout, stderr := &capped{overflow: overflow}, &capped{overflow: overflow}

	cmd := exec.CommandContext(ctx, string(c.Name), c.Args...)
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(c.Unset, name)
	})
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, slices.Concat(inherited, c.Env), stdout, stderr
	// A daemon, such as ssh's, may keep the pipes open.
	cmd.WaitDelay = time.Second
	isolate(cmd)
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, MissingError{c.Name}
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, Failure(cmp.Or(strings.TrimSpace(stderr.content.String()), fmt.Sprintf("%s: %v", c.Name, err)))
	}
	return stdout.content.Bytes(), nil
}

type capped struct {
	content  bytes.Buffer
	overflow func()
}

func (c *capped) Write(data []byte) (int, error) {
	if c.content.Len()+len(data) > maxOutput {
		c.overflow()
		return 0, ErrLimit
	}
	return c.content.Write(data)
}
