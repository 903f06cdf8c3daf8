package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARepositoryIsTheSameByEveryAddress(t *testing.T) {
	for _, url := range []string{
		"https://example.com/team/repo", "https://bot:word@Example.com:8443/Team/repo.git/", " git@example.com:team/repo.git",
		"git@example.com/team/repo", "ssh://git@example.com:2222/team/repo.git",
	} {
		assert.Equal(t, "example.com/team/repo", identity(url), url)
	}
	assert.Equal(t, "example.com/team/repo-2", identity("https://example.com/team/repo-2"))
}
