package argocdcm

import (
	"strings"

	"github.com/hookhealth/hookhealth/internal/argocd"
	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// Load returns the customizations, or a [*yamlfile.Error] for the first fault
// that keeps Argo CD from having them.
func (s *Source) Load() (argocd.Customizations, error) {
	for _, e := range s.Entries {
		illegal := CheckKey(e.Key)
		if illegal != nil && strings.HasPrefix(e.Key, argocd.BlobKey) {
			return nil, e.Node.Pos().Fault(illegal.Problem, illegal.Fix)
		}
	}
	customizations, faults := argocd.Load(s.Data())
	if len(faults) > 0 {
		fault := s.explain(faults[0])
		return nil, fault.Pos.Fault("Argo CD would reject every customization: "+fault.Problem, fault.Fix)
	}
	return customizations, nil
}

// explain places a fault in the user's file, and words it for that user, who may
// have written a map where the installer needs a string.
func (s *Source) explain(fault *argocd.LoadError) *yamlfile.Error {
	pos := s.FaultPos(fault)
	entry, _ := s.Entry(fault.Key)
	if !entry.Typed && isCollection(entry.Node) {
		problem := fault.Key + " must be a string that holds YAML"
		return &yamlfile.Error{Pos: pos, Problem: problem, Fix: "put | after its colon"}
	}
	subject := fault.Key
	if fault.GroupKind != "" {
		subject += ", entry " + string(fault.GroupKind)
	}
	return &yamlfile.Error{Pos: pos, Problem: subject + ": " + fault.Problem, Fix: fault.Fix}
}

func isCollection(n *yamlfile.Node) bool { return n.IsMap() || n.IsList() }

// FaultPos returns where a fault is written.
func (s *Source) FaultPos(fault *argocd.LoadError) yamlfile.Pos {
	if fault.GroupKind != "" {
		return s.blobEntry(fault.GroupKind).Pos()
	}
	entry, _ := s.Entry(fault.Key)
	return entry.Node.Pos()
}
