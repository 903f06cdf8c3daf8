package cluster

import (
	"crypto/tls"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

// A client that speaks HTTP/2 only after the API server has begun to stop is never
// told to leave. It must not hold up the restart.
func TestLongRestartWithALateClient(t *testing.T) {
	c := Start(t)
	server, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	config, err := rest.TLSConfigFor(c.Config)
	require.NoError(t, err)
	config.ServerName, config.NextProtos = server.Hostname(), []string{"h2"}
	connection, err := net.Dial("tcp", server.Host)
	require.NoError(t, err)

	var client sync.WaitGroup
	defer client.Wait()
	defer func() { require.NoError(t, connection.Close()) }()
	client.Go(func() {
		const greeting = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + "\x00\x00\x00\x04\x00\x00\x00\x00\x00" // with empty settings
		Within(Patience, func() bool { return !listens(server.Host) })
		// On a slow machine, the server may have gone by now.
		_, _ = io.WriteString(tls.Client(connection, config), greeting)
	})

	c.RestartAPIServer(t)
	c.NewNamespace(t)
}
