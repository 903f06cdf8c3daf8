package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/cluster/install"
	"github.com/hookhealth/hookhealth/internal/yamlfile/checksum"
)

type manifestsFlags struct {
	options      install.Options
	behavior     *behaviorFlags
	admission    *choice[install.Admission]
	side, runsOn *choice[install.Side]
	kubernetes   string
	fromCluster  bool
	clusters     *clusterFlags
	out          *outFlags
}

func manifestsCommand() *cobra.Command {
	f := &manifestsFlags{}
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the objects that install the controller and the admission layer",
		Long: `Print the objects that install the controller and the admission layer. Install the bundle
first: without its ignoreDifferences, a parked TTL makes an Application OutOfSync.

With --from-cluster, it reads the versions and Argo CD's identity from the cluster, and says
what it chose. A flag that you give wins. Without it, no cluster is contacted.`,
		Example: `  hookhealth manifests --from-cluster --image registry.example.com/hookhealth:1 > controller.yaml
  hookhealth manifests --kube-version 1.36 --admission policy --namespace-selector team=payments`,
		Args: usage(0, 0),
		RunE: f.run,
	}
	f.behavior = addBehaviorFlags(cmd)
	f.admission = addChoice(cmd, "admission", "", "how to park TTLs",
		install.Webhook, install.Policy, install.None)
	f.side = addChoice(cmd, "side", "", "which cluster to print for, if Argo CD has its own",
		install.Both, install.Hub, install.Spoke)
	f.runsOn = addChoice(cmd, "runs-on", "", "with --side, which cluster runs the controller",
		install.Spoke, install.Hub)
	f.clusters = addClusterAndHubFlags(cmd)
	f.out = addOutFlags(cmd)

	flags := cmd.Flags()
	flags.BoolVar(&f.fromCluster, "from-cluster", false, "ask the cluster for what the other flags leave open")
	flags.StringVar(&f.kubernetes, "kube-version", install.OldestSupported.String(),
		"the Kubernetes that you run, as `X.Y`")
	flags.StringVar(&f.options.Image, "image", "hookhealth:dev",
		"the controller's image, as a `REF` that your cluster can pull")
	flags.BoolVar(&f.options.ProtectWorkflows, "protect-workflows", false,
		"refuse writes that turn a Succeeded Workflow into Error or Failed")
	return cmd
}

func (f *manifestsFlags) run(cmd *cobra.Command, _ []string) error {
	if err := f.check(cmd.Flags()); err != nil {
		return err
	}
	if f.fromCluster {
		if err := f.askCluster(cmd); err != nil {
			return err
		}
	}
	o, err := f.read(cmd.Flags())
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("image") && o.HasController() {
		notef(cmd, "no image is published; build one, and name it with --image")
	}
	notes, err := o.Fit()
	if !cmd.Flags().Changed("kube-version") && !o.DryRun && o.HasWorkloads() {
		notef(cmd, "assumed Kubernetes %s; give yours with --kube-version if it is earlier, or to use a policy", o.Kubernetes)
	}
	for _, note := range append(notes, f.behavior.userNotes()...) {
		notef(cmd, "%s", note)
	}
	if err != nil {
		return err
	}

	content, err := install.Render(o)
	if err != nil {
		return err
	}
	if f.out.dir != "" {
		return f.out.write(cmd, []generator.File{{Path: "hookhealth.yaml", Content: []byte(checksum.Add(string(content)))}})
	}
	_, err = cmd.OutOrStdout().Write(content)
	return err
}

// check refuses bad flags before any cluster is contacted.
func (f *manifestsFlags) check(flags *pflag.FlagSet) error {
	if f.options.Image == "" || strings.ContainsAny(f.options.Image, " \t\r\n") {
		return errors.New("--image must name an image, such as registry.example.com/hookhealth:1")
	}
	if f.side.value == install.Both && flags.Changed("runs-on") {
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

	o.Kubernetes = kubernetes
	o.Namespace = f.behavior.namespace
	o.ArgoCDNamespace = f.behavior.argoCDNamespace
	o.Namespaces = f.behavior.namespaces.structured
	o.Scope = f.behavior.scope
	o.DryRun = f.behavior.dryRun
	o.ReleaseKinds = f.behavior.releaseKinds
	o.Args = f.behavior.args()
	o.Side = f.side.value
	o.RunsOn = f.runsOn.value
	if flags.Changed("admission") {
		o.Admission = f.admission.value
	}
	return o, nil
}
