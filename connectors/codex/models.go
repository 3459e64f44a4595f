package codex

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

// Models implements connectors.ModelLister.
func (Connector) Models(ctx context.Context, program connectors.Program, dir string) (models []connectors.Model, err error) {
	err = program.Query(ctx, dir, []string{"app-server"}, func(stdin io.WriteCloser, stdout io.Reader) (err error) {
		c := &conversation{
			emit: func(connectors.Event) {}, stdin: connectors.NewOutbox(stdin), inbox: jsonrpc.Read(name, stdout),
			work: newWork(), counter: newUsageCounter(),
		}
		defer func() {
			c.stdin.Close()
			for m := range c.inbox {
				c.handle(m)
			}
		}()
		if err := c.initialize(); err != nil {
			return err
		}
		models, err = c.listModels()
		return err
	})
	return models, err
}

func (c *conversation) listModels() (models []connectors.Model, err error) {
	for params := (object{}); ; {
		var page struct {
			Data []struct {
				Model, DisplayName        string
				SupportedReasoningEfforts []struct{ ReasoningEffort string }
			}
			NextCursor string
		}
		if err := c.call("model/list", params, &page); err != nil {
			return nil, err
		}
		for _, listed := range page.Data {
			model := connectors.Model{ID: listed.Model, Name: listed.DisplayName}
			for _, level := range listed.SupportedReasoningEfforts {
				model.Efforts = append(model.Efforts, level.ReasoningEffort)
			}
			models = append(models, model)
		}
		if page.NextCursor == "" || page.NextCursor == params["cursor"] {
			return models, nil
		}
		params = object{"cursor": page.NextCursor}
	}
}

// checkEffort fails a run whose model lacks the request's effort. Codex sends any word on, so for a model
// that it does not list the provider decides.
func (c *conversation) checkEffort() error {
	if c.req.Effort == "" {
		return nil
	}
	models, err := c.listModels()
	if errors.Is(err, errEnded) {
		return err
	}
	i := slices.IndexFunc(models, func(m connectors.Model) bool { return m.ID == c.counter.usage.Model })
	if i < 0 {
		return nil
	}
	if err := c.req.CheckEffort(name, models[i].Efforts, c.emit); err != nil {
		return refusedAs(connectors.FailureStart, err)
	}
	if len(models[i].Efforts) == 0 {
		c.req.Effort = ""
	}
	return nil
}
