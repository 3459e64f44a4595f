package db

import (
	"context"
	"math"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
)

// A preview is not stored, since none outlives its app.

// PreviewAssignment returns what a command would be given that ran on a task's work now, and the hosts that its sandbox would allow.
func (s *Store) PreviewAssignment(ctx context.Context, task model.Task) (a model.Assignment, hosts []string, err error) {
	run := model.Run{
		CompanyID: task.CompanyID, TaskID: task.ID, WorkspaceID: task.EffectiveWorkspaceID, Folder: model.OrZero(task.Folder),
		Kind: model.RunOfCommand, Step: model.StepCheck, ConnectorID: process.Kind,
	}
	// It comes after all of the task's runs.
	run.Seq = math.MaxInt64
	a, err = s.Assignment(ctx, run)
	if err != nil {
		return a, nil, err
	}
	hosts, err = Reading(ctx, s, func(t *Tx) ([]string, error) { return t.allowedHosts(run) })
	return a, hosts, err
}

// AnnouncePreview writes the event of a preview's new status.
func (s *Store) AnnouncePreview(ctx context.Context, task model.Task, status, text string) error {
	about := task.About()
	about.Data = model.PayloadOf(model.Transition{Status: status})
	return s.Write(ctx, func(t *Tx) error { return t.Announce("preview", task.ID, "updated", text, about) })
}
