package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (t *Tx) brief(run model.Run) (model.Brief, error) {
	task, err := Tasks.Optional(t, model.OrNil(run.TaskID))
	if err != nil {
		return model.Brief{}, err
	}
	b := model.Brief{Task: model.OrZero(task)}
	b.Company, err = Companies.Get(t, run.CompanyID)
	if err != nil {
		return b, err
	}
	b.Parent, err = Tasks.Optional(t, b.Task.ParentID)
	if err != nil {
		return b, err
	}
	b.Project, err = Projects.Optional(t, b.Task.ProjectID)
	if err != nil {
		return b, err
	}
	b.Goal, err = Goals.Optional(t, model.OrZero(b.Project).GoalID)
	return b, err
}

const (
	pastRuns     = 8
	pastSteps    = 80
	pastComments = 20
)

func (t *Tx) handoffFacts(runID string) (model.HandoffFacts, error) {
	var p model.HandoffFacts
	var err error
	p.Run, err = Runs.Get(t, runID)
	if err != nil {
		return p, err
	}
	p.Brief, err = t.brief(p.Run)
	if err != nil {
		return p, err
	}
	session, err := sessions.Find(t, "r.id = (SELECT session_id FROM runs WHERE task_id = ? AND seq <= ? AND kind = 'work' ORDER BY seq DESC)", p.Run.TaskID, p.Run.Seq)
	if err != nil {
		return p, err
	}
	p.Session = model.OrZero(session)
	// A comment that was sent to a run reaches each session once, and the handoff would repeat it.
	p.Comments, err = comments.Where(t, "r.task_id = ? AND r.delivery = '' ORDER BY r.seq DESC LIMIT ?", p.Task.ID, pastComments)
	if err != nil {
		return p, err
	}
	recent, err := Runs.Where(t, "r.task_id = ? AND r.seq <= ? AND r.kind = 'work' AND r.rewind_id IS NULL ORDER BY r.seq DESC LIMIT ?", p.Task.ID, p.Run.Seq, pastRuns)
	if err != nil {
		return p, err
	}
	sawSuccess := false
	for _, run := range recent {
		events, err := sqlite.All[model.Event](t, `SELECT id, type, tool, is_error, substr(text, 1, 2000) AS text FROM events WHERE run_id = ?
			AND (type IN ('text', 'tool_call', 'error') OR (type = 'tool_result' AND is_error AND data IS NOT ?))
			ORDER BY id DESC LIMIT ?`, run.ID, interruptedCall, pastSteps-len(p.Steps))
		if err != nil {
			return p, err
		}
		p.Steps = append(p.Steps, events...)
		// The runs are newest first, and only the calls since the last success are of unknown effect.
		sawSuccess = sawSuccess || run.Status == model.RunSucceeded
		if sawSuccess {
			continue
		}
		calls, err := sqlite.All[model.Event](t, `SELECT c.* FROM events r INDEXED BY events_calls
			JOIN events c ON c.run_id = r.run_id AND c.call_id = r.call_id AND c.type = 'tool_call'
			WHERE r.run_id = ? AND r.call_id IS NOT NULL AND r.type = 'tool_result' AND r.data = ? ORDER BY c.id DESC`, run.ID, interruptedCall)
		if err != nil {
			return p, err
		}
		p.UnknownCalls = append(p.UnknownCalls, calls...)
	}
	slices.Reverse(p.Steps)
	slices.Reverse(p.UnknownCalls)
	slices.Reverse(p.Comments)
	return p, nil
}

func (t *Tx) saveHandoff(runID string, handoff Handoff) (string, error) {
	past, err := t.handoffFacts(runID)
	if err != nil {
		return "", err
	}
	markdown, err := handoff(past)
	if err != nil {
		return "", err
	}
	return markdown, Runs.Update(t, runID, sqlite.Columns{"handoff": markdown})
}

// SaveHandoff gives a run that ended without a handoff one, and returns it.
func (s *Store) SaveHandoff(ctx context.Context, runID string, handoff Handoff) (string, error) {
	return Writing(ctx, s, func(t *Tx) (string, error) { return t.saveHandoff(runID, handoff) })
}

// HandoffOf returns the handoff of a run.
func (s *Store) HandoffOf(ctx context.Context, runID string) (string, error) {
	return Reading(ctx, s, func(t *Tx) (string, error) {
		markdown, found, err := sqlite.First[string](t, "SELECT handoff FROM runs WHERE id = ? AND handoff IS NOT NULL AND rewind_id IS NULL", runID)
		if err != nil {
			return "", err
		}
		if !found {
			return "", model.Errorf(model.NotFound, "Run %s has no handoff. A run gets one when it ends without success, or when its session rotates.", runID)
		}
		return markdown, nil
	})
}

// RunsWithHandoff returns the ids of all runs that have a handoff.
func (s *Store) RunsWithHandoff(ctx context.Context) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT id FROM runs WHERE handoff IS NOT NULL")
	})
}
