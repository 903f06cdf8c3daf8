package cli

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// A namespaceSelector is --namespace-selector in the form that the controller
// takes, and in the one that admission takes. Both are nil for all namespaces.
type namespaceSelector struct {
	parsed     labels.Selector
	structured *metav1.LabelSelector
}

// selectorOperators is needed because apimachinery's own conversion refuses "!=".
var selectorOperators = map[selection.Operator]metav1.LabelSelectorOperator{
	selection.Equals:       metav1.LabelSelectorOpIn,
	selection.DoubleEquals: metav1.LabelSelectorOpIn,
	selection.In:           metav1.LabelSelectorOpIn,
	selection.NotEquals:    metav1.LabelSelectorOpNotIn,
	selection.NotIn:        metav1.LabelSelectorOpNotIn,
	selection.Exists:       metav1.LabelSelectorOpExists,
	selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
}

func parseNamespaceSelector(text string) (namespaceSelector, error) {
	if strings.TrimSpace(text) == "" {
		return namespaceSelector{}, nil
	}
	parsed, err := labels.Parse(text)
	if err != nil {
		return namespaceSelector{}, fmt.Errorf("%w; write it as for kubectl, such as team=payments", err)
	}
	structured := &metav1.LabelSelector{}
	requirements, _ := parsed.Requirements()
	for _, r := range requirements {
		operator, ok := selectorOperators[r.Operator()]
		if !ok {
			const unknown = "admission cannot select by %q; use =, !=, in, notin or a bare key"
			return namespaceSelector{}, fmt.Errorf(unknown, r.String())
		}
		expression := metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: r.Values().List()}
		structured.MatchExpressions = append(structured.MatchExpressions, expression)
	}
	return namespaceSelector{parsed, structured}, nil
}
