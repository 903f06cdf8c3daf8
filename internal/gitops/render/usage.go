package render

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"time"
)

// usage is what some charts and their values may call for, as far as their text shows.
type usage struct {
	isRandom, readsClock bool
	// fetchesSchema is set if Helm would go to the network to validate the values.
	fetchesSchema bool
	// apiVersions has those that a template asks whether the cluster has.
	apiVersions []string
}

var (
	random = regexp.MustCompile(`[\s(|{-](rand[A-Z]\w*|uuidv4|gen(CA|SelfSignedCert|SignedCert|PrivateKey)\w*|` +
		`htpasswd|bcrypt|encryptAES|shuffle)\b`)
	clock      = regexp.MustCompile(`[\s(|{-](now|ago)[\s)|}]`)
	capability = regexp.MustCompile(`APIVersions\.Has "([\w./-]+)"`)
	remoteRef  = regexp.MustCompile(`"\$ref"\s*:\s*"https?:`)
)

// scan reads every file under a scratch folder.
func (u *usage) scan(dir string) error { return eachFile(dir, u.scanFile) }

func (u *usage) scanFile(name string, content []byte) {
	switch {
	case path.Base(name) == "values.schema.json":
		u.fetchesSchema = u.fetchesSchema || remoteRef.Match(content)
		return
	case path.Base(name) == "NOTES.txt", path.Ext(name) == ".md":
		return
	}
	// The actions are a small part of a chart, and a regular expression is slow.
	for {
		start := bytes.Index(content, []byte("{{"))
		if start < 0 {
			return
		}
		length := bytes.Index(content[start:], []byte("}}"))
		if length < 0 {
			return
		}
		action := content[start : start+length+1]
		content = content[start+length:]
		u.isRandom = u.isRandom || random.Match(action)
		u.readsClock = u.readsClock || clock.Match(action)
		for _, match := range capability.FindAllSubmatch(action, -1) {
			u.apiVersions = append(u.apiVersions, string(match[1]))
		}
	}
}

// mayVary reports whether another render could differ. It waits until the clock would show that.
func (u *usage) mayVary(ctx context.Context) bool {
	if u.readsClock {
		select {
		case <-time.After(time.Until(time.Now().Add(time.Second).Truncate(time.Second))):
		case <-ctx.Done():
		}
	}
	return u.isRandom || u.readsClock
}
