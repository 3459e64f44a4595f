package api

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestWithoutItsDatabaseTheAppTellsAnotherHostOnlyToWait(t *testing.T) {
	handler := Waiting(model.Errorf(model.Unavailable, "/data/agentco.db is locked."), Options{}, nil)
	for _, path := range []string{"/", "/health", Prefix + "/inbox"} {
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "https://agents.test"+path, nil))
		require.Equal(t, http.StatusServiceUnavailable, answer.Code)
		require.NotContains(t, answer.Body.String(), "/data")
	}
}
