package connectors

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Model is one that a CLI offers.
type Model struct {
	ID      string   `json:"id" doc:"What the model of a task, an agent or a connector takes."`
	Name    string   `json:"name"`
	Efforts []string `json:"efforts" doc:"The levels of effort that it takes; none if there is no choice."`
}

// ModelLister is a Connector whose CLI can list its models.
type ModelLister interface {
	// Models calls no model. dir is an empty folder for the CLI to start in.
	Models(ctx context.Context, program Program, dir string) ([]Model, error)
}

// CheckEffort refuses the request's effort unless it is one of the levels that its model has. A model
// without any works as usual, with a notice: an agent's effort must not rule such a model out for its tasks.
func (r Request) CheckEffort(cli string, levels []string, emit func(Event)) error {
	if len(levels) == 0 {
		emit(Event{Type: EventNotice, Text: fmt.Sprintf("%s offers no choice of effort for this model, so the effort %s has no effect.", cli, r.Effort)})
		return nil
	}
	if slices.Contains(levels, r.Effort) {
		return nil
	}
	return fmt.Errorf("%s has no effort %q for this model: set the effort of the task or its agent to one of %s", cli, r.Effort, strings.Join(levels, ", "))
}
