package server_test

import (
	"io"
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/server"
)

func TestCloseEndsStreamsAndLeaksNoGoroutine(t *testing.T) {
	t.Setenv("SHELL", "")
	t.Setenv("AGENTCO_KEEP_AWAKE", "false")
	defer goleak.VerifyNone(t)
	dir, err := home.At(t.TempDir())
	require.NoError(t, err)
	options := server.Options{Home: dir, Log: slog.New(slog.DiscardHandler)}
	app, err := server.Start(t.Context(), options)
	require.NoError(t, err)
	_, err = server.Start(t.Context(), options)
	require.ErrorIs(t, err, home.ErrHeld)

	var streams []io.ReadCloser
	for range 10 {
		request, err := http.NewRequest(http.MethodGet, app.URL+"/api/v1/events", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+app.Token)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) //nolint:bodyclose // Below.
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode)
		streams = append(streams, response.Body)
	}
	require.NoError(t, app.Close())
	for _, stream := range streams {
		_, _ = io.Copy(io.Discard, stream)
		require.NoError(t, stream.Close())
	}
	require.False(t, dir.Held())
}
