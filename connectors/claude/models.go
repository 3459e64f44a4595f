package claude

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/agentco/agentco/connectors"
)

const modelsRequest = "models"

type listedModel struct {
	// Value is often an alias, such as opus, for ResolvedModel.
	Value, ResolvedModel  string
	DisplayName           string
	SupportedEffortLevels []string
}

func listModels() object {
	return object{"type": "control_request", "request_id": modelsRequest, "request": object{"subtype": "list_models"}}
}

// Models implements connectors.ModelLister.
func (Connector) Models(ctx context.Context, program connectors.Program, dir string) (models []connectors.Model, err error) {
	args := []string{
		"--print", "--verbose", "--output-format=stream-json", "--input-format=stream-json", "--strict-mcp-config", "--no-session-persistence",
	}
	err = program.Query(ctx, dir, args, func(stdin io.WriteCloser, stdout io.Reader) error {
		outbox := connectors.NewOutbox(stdin)
		outbox.Send(listModels())
		failure := errors.New("it ended without an answer")
		for l := range readLines(stdout) {
			if l.Response.RequestID != modelsRequest {
				continue
			}
			outbox.Close()
			if l.Response.Error != "" {
				failure = errors.New(l.Response.Error)
				continue
			}
			failure = nil
			for _, m := range l.Response.Response.Models {
				models = append(models, connectors.Model{ID: m.Value, Name: m.DisplayName, Efforts: m.SupportedEffortLevels})
			}
		}
		return failure
	})
	return models, err
}

// checkEffort sends the prompt, unless the model lacks the request's effort. Claude Code itself would
// go on with its default.
func (c *conversation) checkEffort(models []listedModel) {
	if len(models) > 0 {
		if err := c.req.CheckEffort(name, levelsOf(c.req.Model, models), c.emit); err != nil {
			c.finish(connectors.Outcome{Failure: connectors.FailureStart, Message: err.Error()})
			return
		}
	}
	c.prompt(c.req.FirstMessage())
}

// levelsOf returns the levels of effort of a model. For one that is not listed, it returns all that Claude Code knows.
func levelsOf(model string, models []listedModel) (all []string) {
	for _, m := range models {
		if model != "" && (m.Value == model || m.ResolvedModel == model) {
			return m.SupportedEffortLevels
		}
		for _, level := range m.SupportedEffortLevels {
			if !slices.Contains(all, level) {
				all = append(all, level)
			}
		}
	}
	return all
}
