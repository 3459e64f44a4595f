package api

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestARefusedRequestNamesItsFieldAndNotItsValue(t *testing.T) {
	problem := newProblem(http.StatusUnprocessableEntity, "validation failed", &huma.ErrorDetail{Location: "body.value", Message: "expected string", Value: "sk-secret"})
	require.EqualError(t, problem, "value: expected string.")
}

func TestAnErrorsCodeDecidesItsStatus(t *testing.T) {
	require.Equal(t, http.StatusConflict, problemFor(fmt.Errorf("claiming: %w", model.Errorf(model.Busy, "It is busy."))).Status)
	require.Equal(t, http.StatusInternalServerError, problemFor(errors.New("unforeseen")).Status)
}
