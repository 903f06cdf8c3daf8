package lint

import (
	"slices"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A Severity says how sure a finding is to hurt.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // certainly broken
	Warning Severity = "warning" // will bite in ordinary use
	Note    Severity = "note"    // advice
)

// A Finding is a fault, its consequence and its fix.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Column   int      `json:"column,omitempty"`
	// Object is Kind/namespace/name, if the file says.
	Object  string `json:"object"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Source is the line as it is written.
	Source string `json:"-"`
}

// Pos returns where the finding is.
func (f Finding) Pos() yamlfile.Pos {
	return yamlfile.Pos{File: f.File, Line: f.Line, Column: f.Column}
}

// A Rule is one kind of finding.
type Rule struct {
	ID string
	// Severity is the most that its findings have.
	Severity Severity
	// Doc says what it finds, in Markdown.
	Doc string
	// BreaksLoad is set if Argo CD then rejects every customization.
	BreaksLoad bool
}

// as returns the rule with a lesser severity, for a case that is less sure.
func (r Rule) as(severity Severity) Rule {
	r.Severity = severity
	return r
}

// A Family is the rules about one subject.
type Family struct {
	Title string
	Rules []Rule
}

// Families returns every rule.
func Families() []Family {
	return []Family{
		{"Keys and values", []Rule{
			unknownType, badSuffix, badOpenLibs, badValue, invalidYAML, illegalKey, notAString, ignoredKey, deadKind,
			duplicateKey, shadowed, unknownField, emptyScript, strayOpenLibs, healthAll, overlappingWildcards, wildcardUnsupported,
			badJQ, deadPath, managedFieldsUnused, updatesNotIgnored, badSwitch, unknownKnownType, badActions,
		}},
		{"Installers", []Rule{missingLabel, operatorReverts, olderHelmKey, presetReplaced, blobReplaced}},
		{"Scripts", []Rule{luaSyntax, closedLibrary, invalidStatus, badMessage, noStatus, crashesWhenNew}},
		{"Manifests", []Rule{
			jobTTL, hookTTL, unknownHook, unknownDeletePolicy, skippedHook, unsupportedHook, hookLeftBehind, replaceWithoutForce,
			deleteHookHealth, deleteHookOrder, deleteHookName, deleteHookDependency,
		}},
	}
}

// IDs returns the ID of every rule.
func IDs() []string {
	var ids []string
	for _, family := range Families() {
		for _, rule := range family.Rules {
			ids = append(ids, rule.ID)
		}
	}
	return slices.Clip(ids)
}
