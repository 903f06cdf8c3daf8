package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/kube/redact"
)

func TestTextReplacesEachForm(t *testing.T) {
	for text, want := range map[string]string{
		"dial postgres://me:abc@db:5432/a failed":                                             "dial postgres://REDACTED@db:5432/a failed",
		"dial postgres://me:a/b@c@db/a failed":                                                "dial postgres://REDACTED@db/a failed",
		"clone https://abc@git.example.com/a":                                                 "clone https://REDACTED@git.example.com/a",
		"open me:abc@tcp(db:3306)/a":                                                          "open me:REDACTED@tcp(db:3306)/a",
		`Get "https://a.com/b?sig=abc&c=d": EOF`:                                              `Get "https://a.com/b?REDACTED": EOF`,
		"Authorization: Bearer abc1.def was sent":                                             "Authorization: Bearer REDACTED was sent",
		"host=db password=abc sslmode=off":                                                    "host=db password=REDACTED sslmode=off",
		"run --api-key=abc with DB_PASS=def":                                                  "run --api-key=REDACTED with DB_PASS=REDACTED",
		`got {"clientSecret": "a b", "user": "me"}`:                                           `got {"clientSecret": "REDACTED", "user": "me"}`,
		`got "{\"token\":\"abc\"}"`:                                                           `got "{\"token\":\"REDACTED\"}"`,
		"Authorization: Bearer abc":                                                           "Authorization: Bearer REDACTED",
		"migrate --db-password abc failed":                                                    "migrate --db-password REDACTED failed",
		"CREATE USER a WITH PASSWORD 'a b'":                                                   "CREATE USER a WITH PASSWORD 'REDACTED'",
		`[spec.a: Invalid value: {"b":{}}: immutable, spec.c: Invalid value: {"d":1}: unset]`: "[spec.a: Invalid value: REDACTED: immutable, spec.c: Invalid value: REDACTED: unset]",
		"wrong password: abc":                                                                 "wrong password: REDACTED",
		"token: abc1 has expired":                                                             "token: REDACTED has expired",
		"eyJhbGciOiJub25l.e30.abc has expired":                                                "REDACTED has expired",
		"ghp_0000000000000000 is revoked":                                                     "REDACTED is revoked",
		"bad -----BEGIN EC PRIVATE KEY-----\nabc":                                             "bad REDACTED",
		`Invalid value: core.Pod{Env:{Value:"abc"}}: field is immutable`:                      "Invalid value: REDACTED: field is immutable",
		`Invalid value: {"env":[{"value":"abc"}]}: field is immutable`:                        "Invalid value: REDACTED: field is immutable",
		"error when applying patch:\n{\"data\":{\"a\":\"abc\"}}\nto: Name":                    "error when applying patch:\nREDACTED\nto: Name",
	} {
		assert.Equal(t, want, redact.Text(text))
		assert.Equal(t, want, redact.Text(want), "a fixture's message goes through twice")
	}
}

func TestTextLeavesOrdinaryMessages(t *testing.T) {
	for _, text := range []string{
		"",
		`secret "db" not found`,
		"cannot get the token: not found",
		"Basic authentication failed",
		"see https://example.com/a or write to me@example.com",
		`Back-off pulling image "registry.example.com:5000/web:1.2@sha256:abc"`,
		"pulled oci://registry.example.com:5000/web@sha256:abc",
		`metadata.name: Invalid value: "Web": must be lower case`,
	} {
		assert.Equal(t, text, redact.Text(text))
	}
}

func TestAnObjectsCredentialsGoInAnyWords(t *testing.T) {
	type fields = map[string]any
	secrets := redact.SecretsOf(fields{"spec": fields{
		"adminPassword": "first", "secretName": "kept", "token": "a",
		"env": []any{fields{"name": "API_KEY", "value": "first-and-longer"}, fields{"name": "MODE", "value": "fast"}},
	}})
	assert.Equal(t, "a REDACTED, REDACTED, kept, fast", secrets.Text("a first, first-and-longer, kept, fast"))

	secrets = redact.SecretsOf(fields{"secretKey": "password", "createSecret": "True"})
	assert.Equal(t, "True: REDACTED=REDACTED", secrets.Text("True: password=abc"))

	secrets = redact.SecretsOf(fields{"kind": "Secret", "data": fields{"a": "YWJj"}, "stringData": fields{"b": "plain"}})
	assert.Equal(t, "REDACTED REDACTED", secrets.Text("YWJj plain"))
}
