package render

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// Inputs stand for all that a render would read.
type Inputs struct {
	// Digest is the same for two renders only if they give the same result, chance and the clock aside.
	Digest string
	// FollowsCheckout is set if a source moves on with each commit to the checkout.
	FollowsCheckout bool
	// IsPartial is set if there may be more, which is not at hand.
	IsPartial bool
}

// Inputs goes through a render up to where it would run Helm or Kustomize, which takes a small part of the
// time. It shows each file to see, and the sources themselves too.
func (r *Renderer) Inputs(ctx context.Context, app *argocd.Application, instanceName string, see func([]byte)) Inputs {
	return r.dryRun(ctx, app, instanceName, see, func(j *job) {
		if err := j.render(); err != nil {
			j.dry.add("", []byte(err.Error()))
			j.addLikely()
		}
		for _, part := range j.Parts {
			j.dry.add(part.Name, part.Text)
		}
	})
}

// LikelyInputs are the files of the checkout that an Application names. Nothing is fetched for them.
func (r *Renderer) LikelyInputs(ctx context.Context, app *argocd.Application) Inputs {
	return r.dryRun(ctx, app, app.Name, func([]byte) {}, (*job).addLikely)
}

func (r *Renderer) dryRun(ctx context.Context, app *argocd.Application, instanceName string, see func([]byte), run func(*job)) Inputs {
	dry := &digester{hash: sha256.New(), see: see}
	settings, _ := json.Marshal([]any{app.Sources(), instanceName, app.Spec.Destination.Namespace}) // They were decoded from JSON.
	dry.add("", settings)
	for _, src := range app.Sources() {
		run(&job{Renderer: r, ctx: ctx, app: app, instanceName: instanceName, Source: src, dry: dry})
	}
	dry.Digest = string(dry.hash.Sum(nil))
	return dry.Inputs
}

// A digester takes in the inputs of a dry run.
type digester struct {
	Inputs
	hash hash.Hash
	see  func([]byte)
}

func (g *digester) add(name string, content []byte) {
	g.hash.Write(fmt.Appendf(nil, "%q %d\n", name, len(content)))
	g.hash.Write(content)
	g.see(content)
}

// addLikely adds the files of the checkout that a source names, when it has not got as far as reading them.
// So a change to the values of a chart that cannot be fetched is still known for one.
func (j *job) addLikely() {
	j.dry.IsPartial = true
	var names []string
	for _, written := range j.Helm.ValueFiles {
		if _, name, _ := strings.Cut(written, "/"); strings.HasPrefix(written, "$") {
			names = append(names, join(".", name))
		}
	}
	tree := j.store.Checkout
	if j.Chart == "" && j.store.IsCheckout(j.RepoURL, j.TargetRevision) {
		names = slices.Concat(names, tree.Under(join(".", j.Path)))
	}
	for _, name := range names {
		content, _ := tree.Read(name) // One that is missing counts as empty.
		j.dry.add(name, content)
	}
}
