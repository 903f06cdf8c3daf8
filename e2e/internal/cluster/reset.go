package cluster

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// A snapshot tells what a cluster had at some moment from what came later.
type snapshot struct {
	revision  int64
	apiGroups int
}

func (c *Cluster) snapshot(t testing.TB) snapshot {
	return snapshot{revision: c.etcd(t, "range", keyRange{Key: []byte("/")}).Header.Revision, apiGroups: c.apiGroups(t)}
}

func (c *Cluster) apiGroups(t testing.TB) int {
	list, err := c.Clientset.ServerGroups()
	require.NoError(t, err)
	return len(list.Groups)
}

// Reset removes all that was created since the cluster started, so that another test
// can have it. It goes to etcd itself, where no finalizer can keep an object.
func (c *Cluster) Reset(t testing.TB) {
	t.Helper()
	created := keyRange{Key: []byte("/registry/"), End: []byte("/registry0"), KeysOnly: true, Since: c.fresh.revision + 1}
	// A controller can add to an object's children until it has seen the object go.
	Await(t, func() bool {
		left := c.etcd(t, "range", created).Keys
		for _, key := range left {
			c.etcd(t, "deleterange", key)
		}
		return len(left) == 0 && c.apiGroups(t) == c.fresh.apiGroups
	}, "the cluster to be empty")
}

// keyRange and etcdAnswer are the parts of etcd's JSON API that are used.
type keyRange struct {
	Key      []byte `json:"key"`
	End      []byte `json:"range_end,omitempty"`
	KeysOnly bool   `json:"keys_only,omitempty"`
	Since    int64  `json:"min_create_revision,omitempty"`
}

type etcdAnswer struct {
	Header struct {
		Revision int64 `json:"revision,string"`
	} `json:"header"`
	Keys []keyRange `json:"kvs"`
}

func (c *Cluster) etcd(t testing.TB, call string, keys keyRange) (answer etcdAnswer) {
	body, err := json.Marshal(keys)
	require.NoError(t, err)
	response, err := http.Post(c.env.ControlPlane.Etcd.URL.JoinPath("v3/kv", call).String(), "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	defer response.Body.Close() //nolint:errcheck // it was only read
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	return answer
}
