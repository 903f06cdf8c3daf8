// Command hookhealth makes Jobs, Workflows and hooks behave under Argo CD.
package main

import (
	"os"

	"github.com/hookhealth/hookhealth/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
