package controller

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/hookhealth/hookhealth/controller/admission"
)

// A Webhook is the admission layer, unless a MutatingAdmissionPolicy is.
type Webhook struct {
	Scope admission.Scope
	// Address is the host and port to listen on.
	Address string
	// CertDir is where the Secret with the certificate is mounted.
	CertDir string
	// Configuration names the MutatingWebhookConfiguration that gets the CA. Empty
	// means [admission.Name].
	Configuration string
}

func (w *Webhook) addTo(mgr manager.Manager, cluster dynamic.Interface, o Options) error {
	host, portText, err := net.SplitHostPort(w.Address)
	if err != nil {
		return err
	}
	port, err := strconv.Atoi(portText)
	if err != nil {
		return fmt.Errorf("the webhook's port: %w", err)
	}
	server := &certifiedServer{
		Server:    webhook.NewServer(webhook.Options{Host: host, Port: port, CertDir: w.CertDir}),
		certified: make(chan struct{}),
	}
	server.Register(admission.Path, &webhook.Admission{Handler: w.Scope.Handler(cluster)})

	err = rotator.AddRotator(mgr, &rotator.CertRotator{
		SecretKey:  types.NamespacedName{Namespace: o.Namespace, Name: admission.SecretName},
		CertDir:    w.CertDir,
		CAName:     admission.Name,
		DNSName:    fmt.Sprintf("%s.%s.svc", admission.Name, o.Namespace),
		Webhooks:   []rotator.WebhookInfo{{Name: cmp.Or(w.Configuration, admission.Name), Type: rotator.Mutating}},
		FieldOwner: admission.Name,
		IsReady:    server.certified,
	})
	if err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("webhook", server.StartedChecker()); err != nil {
		return err
	}
	return mgr.Add(everyReplica(server.start))
}

// A certifiedServer waits for its certificate. The manager would start a plain
// one before the rotator that makes it.
type certifiedServer struct {
	webhook.Server
	certified chan struct{}
}

func (s *certifiedServer) start(ctx context.Context) error {
	select {
	case <-s.certified:
		return s.Start(ctx)
	case <-ctx.Done():
		return nil
	}
}

// everyReplica runs whether or not this replica leads.
type everyReplica func(context.Context) error

func (f everyReplica) Start(ctx context.Context) error { return f(ctx) }

func (everyReplica) NeedLeaderElection() bool { return false }
