package opencode

import (
	"context"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

// defaultModel returns the model for an agent that names none: OpenCode's own
// choice, unless that is a free hosted model that the user never asked for.
// OpenCode falls back to one even when another provider is signed in.
func (s server) defaultModel(ctx context.Context, choice string) (string, error) {
	if !strings.HasPrefix(choice, hostedProvider+"/") && strings.Contains(choice, "/") {
		return choice, nil
	}
	var config struct{ Model string }
	if err := s.call(ctx, "/config", nil, &config); err != nil {
		return "", err
	}
	// If OpenCode passed over the configured model, it does not know it. Selecting it then gives the
	// person that error.
	if config.Model != "" {
		return config.Model, nil
	}
	var known struct {
		Providers []struct {
			ID      string
			Options struct{ APIKey string }
		}
		Default map[string]string
	}
	if err := s.call(ctx, "/config/providers", nil, &known); err != nil {
		return "", err
	}
	for _, provider := range known.Providers {
		if provider.ID != hostedProvider || provider.Options.APIKey != "public" {
			return provider.ID + "/" + known.Default[provider.ID], nil
		}
	}
	return "", acp.Failed(connectors.Outcome{
		Failure: connectors.FailureSignIn,
		Message: "OpenCode has no provider, and its free hosted models are used only when one is named as the model",
	})
}
