package doctor

import (
	"strings"
	"time"

	"github.com/hookhealth/hookhealth/internal/argocd"
)

// A cause says why something has not finished, and what to do about it.
type cause struct {
	why, fix string
	// isFault is set if waiting is unlikely to help.
	isFault bool
}

// isOverdue reports whether more than the grace period has passed since a time.
func (e *exam) isOverdue(since time.Time) bool { return time.Since(since) > e.Policy.Grace }

func age(since time.Time) string { return time.Since(since).Round(time.Second).String() }

// maxQuote is the most characters that are quoted of another program's message,
// which can hold a whole Pod template.
const maxQuote = 400

// quote puts another program's message on one line. A long one loses its middle,
// since the subject comes first and the reason last.
func quote(message string) string {
	text := []rune(strings.TrimSuffix(strings.Join(strings.Fields(message), " "), "."))
	if len(text) <= maxQuote {
		return string(text)
	}
	return string(text[:maxQuote/2]) + " ... " + string(text[len(text)-maxQuote/2:])
}

// cliName returns the name by which the argocd command knows an Application.
func (e *exam) cliName(app *argocd.Application) string {
	if app.Namespace == e.ArgoCDNamespace {
		return app.Name
	}
	return app.Key().String()
}

func (e *exam) terminate(app *argocd.Application) string {
	return "run argocd app terminate-op " + e.cliName(app)
}

// wakeArgoCD is the advice where Argo CD has something to do and does not do it.
func (e *exam) wakeArgoCD(app *argocd.Application) string {
	return "check that Argo CD's application controller is running, and then run argocd app get --refresh " +
		e.cliName(app)
}
