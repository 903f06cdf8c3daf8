package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookhealth/hookhealth/generator"
	"github.com/hookhealth/hookhealth/internal/manifests"
)

func manifestsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the objects that install the controller and the admission layer",
		Long: `Print the objects that install the controller and the admission layer. Install the bundle
first: without its ignoreDifferences, a parked TTL makes an Application OutOfSync.`,
		Example: `  hookhealth manifests --image registry.example.com/hookhealth:1 --kube-version 1.36 | kubectl apply -f -
  hookhealth manifests --admission webhook --namespace-selector team=payments`,
		Args: usage(0, 0),
	}
	var o manifests.Options
	behavior := addBehaviorFlags(cmd)
	admission := addChoice(cmd, "admission", "", "how to park TTLs", manifests.Policy, manifests.Webhook, manifests.None)
	side := addChoice(cmd, "side", "", "which cluster to print for, if Argo CD has its own", manifests.Both, manifests.Hub, manifests.Spoke)
	runsOn := addChoice(cmd, "runs-on", "", "with --side, which cluster runs the controller", manifests.Spoke, manifests.Hub)
	flags := cmd.Flags()
	kubernetes := flags.String("kube-version", manifests.PolicyStable.String(), "the Kubernetes that you run, as `X.Y`")
	flags.StringVar(&o.Image, "image", "hookhealth:dev", "the controller's image, as a `REF` that your cluster can pull")
	flags.BoolVar(&o.ProtectWorkflows, "protect-workflows", false, "refuse writes that turn a Succeeded Workflow into Error or Failed")
	out := addOutFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if o.Image == "" || strings.ContainsAny(o.Image, " \t\r\n") {
			return errors.New("--image must name an image, such as registry.example.com/hookhealth:1")
		}
		if err := behavior.complete(); err != nil {
			return err
		}
		if _, o.Namespaces, err = behavior.namespaces(); err != nil {
			return err
		}
		if o.Kubernetes, err = manifests.ParseKubernetes(*kubernetes); err != nil {
			return fmt.Errorf("--kube-version: %w", err)
		}
		o.Namespace, o.ArgoCDNamespace, o.Scope, o.DryRun = behavior.namespace, behavior.argoCDNamespace, behavior.scope, behavior.dryRun
		o.Admission, o.Side, o.RunsOn, o.ReleaseKinds = admission.value, side.value, runsOn.value, behavior.releaseKinds
		adapt(cmd, &o)
		o.Args = append(behavior.args(), fmt.Sprintf("--webhook=%t", o.Webhook()))
		if err := connectSides(cmd, &o); err != nil {
			return err
		}

		content, err := manifests.Render(o)
		if err != nil {
			return err
		}
		if out.dir != "" {
			return out.write(cmd, []generator.File{{Path: "hookhealth.yaml", Content: content}})
		}
		_, err = cmd.OutOrStdout().Write(content)
		return err
	}
	return cmd
}

// adapt fits the admission layer to the cluster, and says what it did.
func adapt(cmd *cobra.Command, o *manifests.Options) {
	if !cmd.Flags().Changed("image") && o.HasController() {
		notef(cmd, "no image is published; build one, and name it with --image")
	}
	if !o.Kubernetes.CanConfine() {
		notef(cmd, "before Kubernetes 1.30, no policy limits what the controller's account can change in a Job")
	}
	switch version := o.Kubernetes.MutatingPolicies(); {
	case o.DryRun:
		o.Admission, o.ProtectWorkflows = manifests.None, false
		notef(cmd, "a dry run has no admission layer, since nothing would honour a parked TTL")
	case o.Admission != manifests.Policy || o.Kubernetes >= manifests.PolicyStable:
	case version != "":
		notef(cmd, "on Kubernetes %s the API server needs --feature-gates=MutatingAdmissionPolicy=true and "+
			"--runtime-config=admissionregistration.k8s.io/%s=true; if you cannot set those, use --admission webhook", o.Kubernetes, version)
	case !cmd.Flags().Changed("admission"):
		o.Admission = manifests.Webhook
		notef(cmd, "using the webhook, since Kubernetes %s has no MutatingAdmissionPolicy", o.Kubernetes)
	}
}

// connectSides tells the controller how to reach the cluster that it is not in.
func connectSides(cmd *cobra.Command, o *manifests.Options) error {
	switch {
	case o.Side == manifests.Both && cmd.Flags().Changed("runs-on"):
		return errors.New("--runs-on needs --side hub or --side spoke")
	case o.Side == manifests.Both:
		return nil
	case o.RunsOn == manifests.Spoke:
		o.Args = append(o.Args, "--argocd-kubeconfig="+manifests.RemoteKubeconfig)
	case o.Webhook():
		return errors.New("a spoke cannot reach a webhook on the hub; use --admission policy or none, or --runs-on spoke")
	default:
		o.Args = append(o.Args, "--kubeconfig="+manifests.RemoteKubeconfig, "--argocd-kubeconfig="+inCluster)
	}
	if o.HasController() {
		notef(cmd, "create the Secret %s/hookhealth-remote, with the key kubeconfig, for the ServiceAccount on the other side", o.Namespace)
	}
	return nil
}
