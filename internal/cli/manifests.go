package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/cluster/detect"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
	"github.com/hookhealth/hookhealth/internal/project/command"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

type manifestsFlags struct {
	options     install.Options
	behavior    *behaviorFlags
	admission   install.Admission
	kubernetes  string
	fromCluster bool
	clusters    *clusterFlags
	out         *command.Out
	// userUnknown says why the cluster did not show a user that admission needs.
	userUnknown string
}

func manifestsCommand() *subcommand {
	f := &manifestsFlags{}
	c := newSubcommand(&cobra.Command{
		Use:   "manifests",
		Short: "Print the objects that install the controller and the admission layer",
		Long: `Print the objects that install the controller and the admission layer. Install the bundle
first: without its ignoreDifferences, a parked TTL makes an Application OutOfSync.

With --from-cluster, it reads the versions and Argo CD's identity from the cluster, and says
what it chose: --kube-version, --argocd-version, --argocd-user, --installation-id and
--argocd-server-side-diff. A flag that you give wins. Without it, no cluster is contacted.

The flags that controller has too are passed on to it, except those that name a cluster. If no
--argocd-version is given or found, admission also guards the delete hooks of Argo CD 3.4 and 3.5.
In a project, it takes the version, unless you give --from-cluster.`,
		SuggestFor: []string{"install", "deploy"},
		Example: `  hookhealth manifests --from-cluster --image registry.example.com/hookhealth:1 > controller.yaml
  hookhealth manifests --kube-version 1.36 --admission policy --namespace-selector team=payments`,
		Args: usage(0, 0),
	}).inProject()
	f.behavior = addBehaviorFlags(c.Command)
	addChoice(c, &f.admission, "admission", "", "the `FORM` of admission that parks TTLs; "+
		"the API server must reach a webhook on port 9443 of the controller's Pods; a policy works while the controller is down, "+
		"covers Jobs and not Workflows, and needs Kubernetes 1.36, or from 1.32 a feature gate",
		install.Webhook, install.Policy, install.None)
	addChoice(c, &f.options.Side, "side", "", "the `CLUSTER` to print for, if Argo CD has its own",
		install.Both, install.Hub, install.Spoke)
	addChoice(c, &f.options.RunsOn, "runs-on", "", "with --side, the `CLUSTER` that runs the controller",
		install.Spoke, install.Hub)
	f.clusters = addClusterAndHubFlags(c.Command)
	f.out = c.outFlags()

	flags := c.Flags()
	flags.BoolVar(&f.fromCluster, "from-cluster", false, "ask the cluster for what the other flags leave open")
	flags.StringVar(&f.kubernetes, "kube-version", install.OldestSupported.String(),
		"the Kubernetes that you run, as `X.Y`; --admission policy and --runs-on hub need a later one than the default")
	flags.StringVar(&f.options.Image, "image", "hookhealth:dev",
		"the controller's image, as a `REF` that your cluster can pull")
	flags.BoolVar(&f.options.ProtectWorkflows, "protect-workflows", false,
		"refuse writes that turn a Succeeded Workflow into Error or Failed; Argo Workflows does so itself from 2.12.3")
	return c.does(func(r command.Run, _ []string) error { return f.run(c.Context(), r, flags) })
}

var looksLikeArgoCDs = regexp.MustCompile(`argo|gitops`)

func (f *manifestsFlags) run(ctx context.Context, r command.Run, flags *pflag.FlagSet) error {
	// The project's version is passed on to the controller, unless the cluster is asked for it.
	if r.Version.InProject() && !flags.Changed("argocd-version") && !f.fromCluster {
		r.Notef("%s: these manifests are for Argo CD %s", r.Version, r.Version.Value.Full())
		if err := flags.Set("argocd-version", r.Version.Value.Full()); err != nil {
			return err
		}
	}
	if err := f.check(flags); err != nil {
		return err
	}
	if f.fromCluster {
		if err := f.askCluster(ctx, r, flags); err != nil {
			return err
		}
	}
	o, err := f.read(flags)
	if err != nil {
		return err
	}
	if !flags.Changed("image") && o.HasController() {
		r.Notef("no image is published; build one, and name it with --image")
	}
	if looksLikeArgoCDs.MatchString(o.Namespace) && !strings.Contains(o.Namespace, "hookhealth") && !flags.Changed("argocd-namespace") {
		r.Notef("these manifests own the namespace %s, and deleting them deletes it; if it is Argo CD's, give it to --argocd-namespace instead",
			o.Namespace)
	}
	notes, err := o.Fit()
	if !flags.Changed("kube-version") && !o.DryRun && o.HasWorkloads() {
		r.Notef("assumed Kubernetes %s; give yours with --kube-version if it is earlier, or to use a policy", o.Kubernetes)
	}
	admits := o.Admission != install.None
	r.Note(append(notes, f.behavior.userNotes(admits && !f.fromCluster)...)...)
	if err != nil {
		return err
	}
	if admits && f.userUnknown != "" {
		const unknown = "pass --argocd-user for each account that Argo CD syncs as, or admission would park nothing: " +
			"Argo CD tracks by label, and those accounts cannot be found, since %s"
		return fmt.Errorf(unknown, f.userUnknown)
	}

	content, err := install.Render(o)
	if err != nil {
		return err
	}
	if f.out.Dir != "" {
		return r.Save(*f.out, generator.File{Path: "hookhealth.yaml", Content: []byte(checksum.Add(string(content)))})
	}
	_, err = r.Stdout.Write(content)
	return err
}

// check refuses bad flags before any cluster is contacted.
func (f *manifestsFlags) check(flags *pflag.FlagSet) error {
	if f.options.Image == "" || strings.ContainsAny(f.options.Image, " \t\r\n") {
		return errors.New("--image must name an image, such as registry.example.com/hookhealth:1")
	}
	if f.options.Side == install.Both && flags.Changed("runs-on") {
		return errors.New("--runs-on needs --side hub or --side spoke")
	}
	if _, err := install.ParseKubernetes(f.kubernetes); err != nil {
		return fmt.Errorf("--kube-version: %w", err)
	}
	if err := f.checkClusterFlags(flags); err != nil {
		return err
	}
	return f.behavior.check()
}

// read returns what the flags ask for.
func (f *manifestsFlags) read(flags *pflag.FlagSet) (install.Options, error) {
	o := f.options
	if err := f.behavior.followArgoCD(); err != nil {
		return o, err
	}
	kubernetes, err := install.ParseKubernetes(f.kubernetes)
	if err != nil {
		return o, err
	}

	b := f.behavior
	o.Kubernetes, o.Namespace, o.ArgoCDNamespace, o.Namespaces = kubernetes, b.Namespace, b.ArgoCDNamespace, b.namespaces
	o.Scope, o.DryRun, o.ReleaseKinds, o.Args = b.scope, b.DryRun, b.ReleaseKinds, b.args()
	if flags.Changed("admission") {
		o.Admission = f.admission
	}
	return o, nil
}

// checkClusterFlags refuses a kubeconfig that would not be used, or is missing.
func (f *manifestsFlags) checkClusterFlags(flags *pflag.FlagSet) error {
	if !f.fromCluster {
		for _, name := range []string{"kubeconfig", "context", "argocd-kubeconfig"} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s needs --from-cluster; add that, or leave it out", name)
			}
		}
		return nil
	}
	hasHub, hasSides := f.clusters.hub != "", f.options.Side != install.Both
	if hasHub && !hasSides {
		return errors.New("--argocd-kubeconfig needs --side hub or --side spoke")
	}
	if hasSides && !hasHub {
		return errors.New("--from-cluster with --side reads both clusters; " +
			"pass --argocd-kubeconfig for the hub, and --kubeconfig or --context for the spoke")
	}
	return nil
}

// askCluster sets the flags that the user left out as if they had been given, so
// that they are checked and passed on like any other.
func (f *manifestsFlags) askCluster(ctx context.Context, r command.Run, flags *pflag.FlagSet) error {
	cluster, hub, err := f.clusters.loadForOneRun()
	if err != nil {
		return err
	}
	setting := func(name string) detect.Setting {
		if !flags.Changed(name) {
			return detect.Setting{Name: name}
		}
		return detect.Setting{Name: name, Value: strings.Join(valuesOf(flags.Lookup(name)), ","), IsGiven: true}
	}
	found, err := detect.Ask(ctx, detect.Options{
		Cluster: cluster, Hub: hub, ArgoCDNamespace: f.behavior.ArgoCDNamespace, ReleaseKinds: f.behavior.ReleaseKinds,
		Kubernetes: setting("kube-version"), ArgoCDVersion: setting("argocd-version"), User: setting("argocd-user"),
		InstallationID: setting("installation-id"), ServerSideDiff: setting("argocd-server-side-diff"),
	})
	if err != nil {
		return err
	}

	r.Note(found.Notes...)
	for _, chosen := range found.Chosen {
		if err := flags.Set(chosen.Name, chosen.Value); err != nil {
			return err
		}
	}
	f.userUnknown = found.UserUnknown
	f.options.Served = found.Served
	f.options.Plurals = found.Plurals
	return nil
}
