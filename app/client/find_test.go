package client

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
)

func TestFindTakesOnlyTheAppThatServerJSONNames(t *testing.T) {
	dir, err := home.At(t.TempDir())
	require.NoError(t, err)
	var asked atomic.Int64
	// Its third answer is the first with the right pid.
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token was sent before the app was known")
		}
		fmt.Fprintf(w, `{"pid":%d}`, asked.Add(1))
	}))
	defer listener.Close()
	want := home.Server{URL: listener.URL, Token: "secret", PID: 3}
	require.NoError(t, dir.Announce(want))

	_, err = Find(t.Context(), dir)
	require.ErrorIs(t, err, ErrNoApp)
	require.Zero(t, asked.Load())

	release, err := dir.Lock()
	require.NoError(t, err)
	defer func() { _ = release() }()
	found, err := Find(t.Context(), dir)
	require.NoError(t, err)
	require.Equal(t, want, found)
	require.EqualValues(t, 3, asked.Load())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Find(cancelled, dir)
	require.ErrorIs(t, err, context.Canceled)
}
