package installer

import (
	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/kube/finding"
	"github.com/hookhealth/hookhealth/internal/lint/rule"
)

var blobReplacedRule = rule.Rule[installation]{
	ID:       "blob-replaced",
	Severity: finding.Note,
	Check:    checkBlobReplaced,
	Doc:      "A patch sets the blob, which replaces the base's whole.",
}

func checkBlobReplaced(in installation) []rule.Problem {
	blob, isSet := in.Entry(argocd.BlobKey)
	if !isSet || !in.IsPatch {
		return nil
	}
	return []rule.Problem{{
		At:      in.At(blob.Node),
		Message: "this patch replaces everything that the base has under " + argocd.BlobKey,
		Fix:     "use a key for each kind, or repeat the base's entries here",
	}}
}
