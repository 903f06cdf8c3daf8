// Command hookhealth makes Jobs, Workflows and hooks behave under Argo CD.
package main

import (
	"os"

	// The image has no root certificates, and a hub may have a public one. These
	// are used only where the system has none.
	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/hookhealth/hookhealth/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
