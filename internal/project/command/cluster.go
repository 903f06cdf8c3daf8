package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hookhealth/hookhealth/controller"
	"github.com/hookhealth/hookhealth/controller/lifecycle"
	"github.com/hookhealth/hookhealth/controller/live"
	"github.com/hookhealth/hookhealth/internal/cluster/doctor"
	"github.com/hookhealth/hookhealth/internal/kube"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint"
	"github.com/hookhealth/hookhealth/internal/report"
)

// Doctor looks once at a live cluster.
func (r Run) Doctor(ctx context.Context, o doctor.Options, connect func() (cluster, hub *rest.Config, err error)) error {
	if r.Project != nil {
		r.Notef("the cluster is taken to be that of %s; if it is another, add --no-project", r.Project.File)
	}
	c, err := r.bundle()
	if err != nil {
		return err
	}
	if o.Cluster, o.Hub, err = connect(); err != nil {
		return err
	}
	// Doctor lists every kind, and would be warned of each deprecated one.
	o.Cluster.WarningHandler = rest.NoWarnings{}
	o.Bundle, o.Policy.Version = c.bundle, r.Version.Value
	o.Lint = func(name string, yaml io.Reader) ([]finding.Finding, error) {
		var options lint.Options
		options.Version = r.Version.Value
		in := r.readManifests([]kube.Path{kube.Stream(name, yaml)}, options)
		if in.isUnreadable {
			return nil, errReported
		}
		return options.Findings(in.facts), nil
	}
	var result finding.Report
	if result.Findings, err = doctor.Examine(ctx, o); err != nil {
		return err
	}
	switch err := report.Findings(r.Stdout, result, r.Format); {
	case err != nil || result.Fails():
		return cmp.Or(err, ErrFindings)
	case len(result.Findings) > 0:
		r.Notef("no errors or warnings, but read the notes")
	default:
		r.Notef("nothing needs attention")
	}
	return nil
}

// Controller runs the controller until it is told to stop. It logs some notes first.
func (r Run) Controller(ctx context.Context, o controller.Options, notes []string) error {
	o.Log = logr.FromSlogHandler(slog.NewTextHandler(r.Stderr, nil))
	log.SetLogger(o.Log)
	klog.SetLogger(o.Log)
	for _, note := range notes {
		o.Log.Info(note)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return controller.Run(ctx, o)
}

// UninstallOptions say what to take hookhealth off.
type UninstallOptions struct {
	DryRun bool
	// These are empty unless one install of several is meant.
	Namespace, InstallationID string
}

// Uninstall takes hookhealth's holds and marks off every object, and unparks TTLs.
func (r Run) Uninstall(ctx context.Context, config *rest.Config, o UninstallOptions) error {
	client, err := live.NewClient(config, nil, lifecycle.Policy{})
	if err != nil {
		return err
	}
	undos, err := client.Undos(ctx, o.InstallationID)
	if err != nil {
		return err
	}
	_, err = io.WriteString(r.Stdout, describeUndos(undos))
	if err != nil || o.DryRun {
		return err
	}

	parts, err := client.Remaining(ctx, o.Namespace)
	if parts != nil {
		return fmt.Errorf("nothing was changed; first remove what would put it back: %s", strings.Join(parts, ", "))
	}
	if err != nil {
		return fmt.Errorf("nothing was changed, since hookhealth may still be installed: %w", err)
	}
	var failures []error
	for _, undo := range undos {
		err := client.Undo(ctx, undo.Key)
		if errors.Is(err, live.ErrParkedAgain) {
			return fmt.Errorf("%s: %w", undo.Key, err)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", undo.Key, err))
		}
	}
	r.Notef("objects restored: %d", len(undos)-len(failures))
	return errors.Join(failures...)
}

func describeUndos(undos []live.Undo) string {
	if len(undos) == 0 {
		return "Nothing of hookhealth's is on any object.\n"
	}
	var doomed, changes strings.Builder
	for _, undo := range undos {
		if undo.Doomed {
			fmt.Fprintf(&doomed, "  %s\n", undo.Key)
		}
		fmt.Fprintf(&changes, "  %s: %s\n", undo.Key, strings.Join(undo.Changes, ", "))
	}
	heading := "Kubernetes will then delete nothing at once.\n"
	if doomed.Len() > 0 {
		heading = "Kubernetes will then delete these, and Argo CD will run an ordinary Job again:\n"
	}
	return heading + doomed.String() + "Changes:\n" + changes.String()
}
