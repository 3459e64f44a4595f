package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

// Models implements connectors.ModelLister. OpenCode calls a model's levels of effort its variants.
func (Connector) Models(ctx context.Context, program connectors.Program, _ string) ([]connectors.Model, error) {
	output, err := program.Run(ctx, "models", "--verbose")
	if err != nil {
		return nil, err
	}
	if output.Exit.Code != 0 {
		return nil, errors.New(output.Exit.Describe())
	}
	return parseModels(output.Stdout)
}

// parseModels reads a list in which each model is a line with its id, and then a JSON object.
func parseModels(list string) (models []connectors.Model, err error) {
	for {
		before, _, found := strings.Cut(list, "\n{")
		if !found {
			return models, nil
		}
		id := strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:])
		var about struct {
			Name     string
			Variants json.RawMessage
		}
		decoder := json.NewDecoder(strings.NewReader(list[len(before):]))
		if err := decoder.Decode(&about); err != nil {
			return nil, fmt.Errorf("what it says of %s cannot be read: %w", id, err)
		}
		list = list[len(before)+int(decoder.InputOffset()):]
		model := connectors.Model{ID: id, Name: cmp.Or(about.Name, id)}
		// A map would lose their order. The error is that of a model with no variants.
		_ = eachAction(about.Variants, func(variant string, _ json.RawMessage) error {
			model.Efforts = append(model.Efforts, variant)
			return nil
		})
		models = append(models, model)
	}
}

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
