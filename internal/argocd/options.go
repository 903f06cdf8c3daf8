package argocd

import "slices"

// The sync options that hookhealth reads.
const (
	SyncOptionReplace        = "Replace=true"
	SyncOptionForce          = "Force=true"
	SyncOptionNoDelete       = "Delete=false"
	SyncOptionServerSide     = "ServerSideApply=true"
	SyncOptionNamespace      = "CreateNamespace=true"
	SyncOptionClientSide     = "ServerSideApply=false"
	SyncOptionNoPrune        = "Prune=false"
	SyncOptionConfirmPrune   = "Prune=confirm"
	SyncOptionConfirmDelete  = "Delete=confirm"
	SyncOptionPruneLast      = "PruneLast=true"
	SyncOptionOutOfSyncOnly  = "ApplyOutOfSyncOnly=true"
	SyncOptionRespectIgnored = "RespectIgnoreDifferences=true"
	SyncOptionSkipDryRun     = "SkipDryRunOnMissingResource=true"
	SyncOptionFailOnShared   = "FailOnSharedResource=true"
)

// The values of [CompareOptionsAnnotation] that switch server-side diff.
const (
	CompareOptionServerSide = "ServerSideDiff=true"
	CompareOptionClientSide = "ServerSideDiff=false"
)

// CompareOptionExtraneous keeps an object that has left Git from making its Application OutOfSync.
const CompareOptionExtraneous = "IgnoreExtraneous"

// An OptionList is a place in which options are written. Several make a set.
type OptionList int

// The lists of options.
const (
	// PolicyOptions is an Application's spec.syncPolicy.syncOptions.
	PolicyOptions OptionList = 1 << iota
	// ObjectOptions is the [SyncOptionsAnnotation] of an object, which may be a child Application.
	ObjectOptions
	// AppCompareOptions is the [CompareOptionsAnnotation] of an Application, for its own objects.
	AppCompareOptions
	// ObjectCompareOptions is that annotation on an object.
	ObjectCompareOptions
)

// An Option is a sync option or a compare option. Argo CD matches its text exactly, and passes over any other.
type Option struct {
	Text string
	// In has the lists in which the newest Argo CD reads it.
	In OptionList
	// Default, unless it is "", spells out what Argo CD does without the option.
	Default string
	// needs has what it takes to be read in a list.
	needs needs
}

type needs = map[OptionList]Behavior

// Options has all that Argo CD reads.
var Options = []Option{
	{"Validate=false", PolicyOptions | ObjectOptions, "Validate=true", nil},
	{SyncOptionPruneLast, PolicyOptions | ObjectOptions, "PruneLast=false", nil},
	{SyncOptionReplace, PolicyOptions | ObjectOptions, "Replace=false", nil},
	{SyncOptionServerSide, PolicyOptions | ObjectOptions, SyncOptionClientSide, nil},
	{SyncOptionSkipDryRun, PolicyOptions | ObjectOptions, "SkipDryRunOnMissingResource=false", needs{PolicyOptions: policySkipsDryRun}},
	{SyncOptionNoPrune, PolicyOptions | ObjectOptions, "Prune=true", needs{PolicyOptions: DefaultProtections}},
	{SyncOptionNoDelete, PolicyOptions | ObjectOptions, "Delete=true", needs{PolicyOptions: DefaultProtections}},
	{SyncOptionConfirmPrune, PolicyOptions | ObjectOptions, "", needs{PolicyOptions: DefaultProtections, ObjectOptions: Confirmations}},
	{SyncOptionConfirmDelete, PolicyOptions | ObjectOptions, "", needs{PolicyOptions: DefaultProtections, ObjectOptions: Confirmations}},

	{SyncOptionNamespace, PolicyOptions, "CreateNamespace=false", nil},
	{SyncOptionOutOfSyncOnly, PolicyOptions, "ApplyOutOfSyncOnly=false", nil},
	{SyncOptionFailOnShared, PolicyOptions, "FailOnSharedResource=false", nil},
	{SyncOptionRespectIgnored, PolicyOptions, "RespectIgnoreDifferences=false", nil},
	// Before 3.1 there is no migration, which is what this asks for.
	{"ClientSideApplyMigration=false", PolicyOptions, "ClientSideApplyMigration=true", nil},
	{"PrunePropagationPolicy=background", PolicyOptions, "PrunePropagationPolicy=foreground", nil},
	{"PrunePropagationPolicy=orphan", PolicyOptions, "", nil},

	{SyncOptionForce, ObjectOptions, "Force=false", needs{ObjectOptions: ForceOption}},
	{SyncOptionClientSide, ObjectOptions, "", nil},

	{CompareOptionServerSide, AppCompareOptions, "", nil},
	{CompareOptionClientSide, AppCompareOptions, "", nil},
	{"IncludeMutationWebhook=true", AppCompareOptions, "IncludeMutationWebhook=false", nil},
	{CompareOptionExtraneous, ObjectCompareOptions, "", nil},
}

// Awaits returns the later version that is the first to read an option in one of its lists, unless v does.
func (v Version) Awaits(o Option, in OptionList) (first Version, isLater bool) {
	if b, isNeeded := o.needs[in]; isNeeded && !v.Has(b) {
		for _, s := range behaviors[b] {
			if v.before(s.from) {
				return s.from, true
			}
		}
	}
	return Version{}, false
}

// ReadsInPolicy reports whether a version reads an option in an Application's sync policy.
func (v Version) ReadsInPolicy(text string) bool {
	return slices.ContainsFunc(Options, func(o Option) bool {
		_, isLater := v.Awaits(o, PolicyOptions)
		return o.Text == text && o.In&PolicyOptions != 0 && !isLater
	})
}
