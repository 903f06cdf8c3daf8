package deadlock

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookhealth/hookhealth/internal/yamlfile"
)

// A setting is a Service that one value of a ConfigMap or a Secret names.
type setting struct {
	key    string
	server ref
}

// readSettings keeps only host names, so no finding can show a Secret's value.
func (r reader) readSettings(root *yamlfile.Node) {
	for _, field := range slices.Concat(root.Get("data").Fields(), root.Get("stringData").Fields()) {
		text := field.Text()
		if r.Kind == secretKind && field.Parent().Key() == "data" {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		for _, named := range r.serversIn(field.Key(), text) {
			r.settings = append(r.settings, setting{key: strings.Clone(field.Key()), server: named})
		}
	}
}

// readServers notes the Services that the texts of a container's own command and environment name.
func (r reader) readServers(container *yamlfile.Node, texts []*yamlfile.Node, doubts []doubt) {
	for i, text := range texts {
		label := text.Parent().Get("name").Text()
		if i > 0 && text.Parent().IsList() {
			label = texts[i-1].Text()
		}
		for _, named := range r.serversIn(label, text.Text()) {
			r.servers = append(r.servers, need{ref: named, at: r.ctx.At(text), doubts: doubts, isOfInit: isInit(container)})
		}
	}
}

// serversIn returns the Services that a text may name. The label is what stands before it, such as a variable's name.
func (r reader) serversIn(label, text string) []ref {
	var servers []ref
	for _, host := range hostsIn(label, text) {
		namespace, name, isInCluster := serviceOf(host)
		if named := r.refTo(server, namespace, name); isInCluster && !slices.Contains(servers, named) {
			servers = append(servers, named)
		}
	}
	return servers
}

// maxSettings is the most that is read of one value. A longer one is data, such as a dashboard.
const maxSettings = 64 << 10

// hostsIn returns the words that stand where a host does. Any other, such as the user "postgres", names no Service.
func hostsIn(label, text string) []string {
	if len(text) > maxSettings {
		return nil
	}
	var hosts []string
	for rest := text; ; {
		start := strings.IndexFunc(rest, isInWord)
		if start < 0 {
			return hosts
		}
		before, word := rest[:start], rest[start:]
		rest = strings.TrimLeftFunc(word, isInWord)
		word = word[:len(word)-len(rest)]
		if isHost(label, before, word, rest) && !strings.HasPrefix(rest, "://") {
			hosts = append(hosts, word)
		}
		label = word
	}
}

var (
	userFollows = regexp.MustCompile(`^(:[^\s/]*)?@`)
	portFollows = regexp.MustCompile(`^[: ](80|\d{3,5})($|[^\w.-])`)
	hostLabels  = strings.Fields("host hostname addr address addresses server endpoint url uri seed broker service")
)

// labelsAHost goes by how a name ends, in the singular or the plural. It is asked of every word, which rules out a regular expression.
func labelsAHost(label string) bool {
	if label == "-h" {
		return true
	}
	label = strings.ToLower(label)
	singular := strings.TrimSuffix(label, "s")
	return slices.ContainsFunc(hostLabels, func(ending string) bool {
		return strings.HasSuffix(label, ending) || strings.HasSuffix(singular, ending)
	})
}

// isHost judges a word by the word before it, the gap between the two, and the rest of the text.
func isHost(previous, gap, word, rest string) bool {
	switch {
	case !isHostName(word):
		return false
	case strings.HasSuffix(gap, "//"):
		return !userFollows.MatchString(rest)
	case strings.HasSuffix(gap, "@"), strings.Contains(word, ".svc"):
		return true
	case len(rest) > 2 && unicode.IsDigit(rune(rest[1])) && portFollows.MatchString(rest):
		return true
	}
	return !strings.Contains(gap, "\n") && !strings.HasPrefix(rest, ":") && labelsAHost(previous)
}

func isHostName(word string) bool {
	return word[0] >= 'a' && word[0] <= 'z' && !strings.Contains(word, "_") && word == strings.ToLower(word)
}

var (
	podOfSet = regexp.MustCompile(`^[^.]+-\d+\.([^.]+(?:\.[^.]+)?)$`)
	// topDomains are no namespace's names.
	topDomains = []string{"com", "org", "net", "io", "local", "internal", "cloud"}
)

// serviceOf returns the Service that a host in the cluster's DNS stands for. The namespace is "" if it names none.
func serviceOf(host string) (namespace, name string, isInCluster bool) {
	host, _, isQualified := strings.Cut(host, ".svc")
	if !isQualified || strings.Count(host, ".") > 1 {
		host = podOfSet.ReplaceAllString(host, "$1")
	}
	name, namespace, _ = strings.Cut(host, ".")
	return namespace, name, isQualified || !strings.Contains(namespace, ".") && !slices.Contains(topDomains, namespace)
}
