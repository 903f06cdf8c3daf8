// Command hookhealth makes Jobs, Workflows and hooks behave under Argo CD.
package main

import (
	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/hookhealth/hookhealth/internal/cli"
)

func main() {
	cli.Main()
}
