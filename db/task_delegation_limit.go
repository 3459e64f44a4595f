package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The limits on depth and fan-out still let one task become thousands. So past a total, an
// agent's next task is refused, the person is asked once, and that agent's own task waits for the answer.

var errAskForMore = model.Errorf(model.Conflict, "Agents have made as many tasks from this work as the person allows unasked, so this one was not made. "+
	"The person has been asked. End your run: you are woken with the answer.")

// rootOf returns the id of what the tasks that a run makes go back to: a task of the person's, or a run that had none.
func (t *Tx) rootOf(run model.Run) (string, error) {
	root, err := sqlite.Scalar[*string](t, "SELECT root_id FROM tasks WHERE id = ?", run.ForTask())
	return cmp.Or(model.OrZero(root), run.ForTask(), run.ID), err
}

func (t *Tx) checkTasksFrom(root string) error {
	made, err := sqlite.Scalar[int](t, "SELECT count(*) FROM tasks WHERE root_id = ?", root)
	if err != nil || made < model.TasksUnasked {
		return err
	}
	answers, err := sqlite.Scalar[struct{ Approved, Denied int }](t, `SELECT count(*) FILTER (WHERE status = 'approved') AS approved, count(*) FILTER (WHERE status = 'denied') AS denied
		FROM approvals WHERE company_id = (SELECT company_id FROM tasks WHERE root_id = ?1) AND kind = 'more_tasks' AND subject_id = ?1`, root)
	switch {
	case err != nil || made < (answers.Approved+1)*model.TasksUnasked:
		return err
	case answers.Denied > 0:
		return model.Errorf(model.Conflict, "Agents have made %d tasks from this work, and the person wants no more. Finish with those that there are.", made)
	}
	return errAskForMore
}

// askForMoreIfRefused follows an agent's try to make a task, which has ended with refusal, and returns that.
func (s *Store) askForMoreIfRefused(ctx context.Context, refusal error) error {
	if !errors.Is(refusal, errAskForMore) {
		return refusal
	}
	return cmp.Or(s.Write(ctx, func(t *Tx) error {
		run, err := t.actingRun()
		if err != nil {
			return err
		}
		a, err := t.moreTasksApproval(*run)
		if err != nil || run.Step != model.StepWork {
			return err
		}
		return Tasks.Update(t, run.TaskID, sqlite.Columns{"held_by": a.ID})
	}), refusal)
}

// moreTasksApproval returns the pending one, or makes it.
func (t *Tx) moreTasksApproval(run model.Run) (model.Approval, error) {
	rootID, err := t.rootOf(run)
	if err != nil {
		return model.Approval{}, err
	}
	pending, err := Approvals.Find(t, "r.company_id = ? AND r.status = 'pending' AND r.kind = 'more_tasks' AND r.subject_id = ?", run.CompanyID, rootID)
	if err != nil || pending != nil {
		return model.OrZero(pending), err
	}
	root, err := Tasks.Optional(t, &rootID)
	if err != nil {
		return model.Approval{}, err
	}
	made, err := sqlite.Scalar[struct{ Total, Open int }](t, "SELECT count(*) AS total, count(*) FILTER (WHERE status "+IsOpen+") AS open FROM tasks WHERE root_id = ?", rootID)
	if err != nil {
		return model.Approval{}, err
	}
	return t.requestApproval(model.Approval{
		CompanyID: run.CompanyID, Kind: model.ApprovalMoreTasks, TaskID: model.OrNil(model.OrZero(root).ID), AgentID: run.AgentID, AgentName: run.AgentName, SubjectID: rootID,
		Title: "Let the agents make more tasks from " + cmp.Or(model.OrZero(root).Key, "one reply") + "?",
		Body:  fmt.Sprintf("They have made %d, of which %d are open. Approve to allow %d more, or deny to have them finish with those.", made.Total, made.Open, model.TasksUnasked),
	})
}

// applyMoreTasksAnswer tells the tasks that have waited for it.
func (t *Tx) applyMoreTasksAnswer(a model.Approval) error {
	text := "You may make the tasks that were refused."
	if a.Status == model.ApprovalDenied {
		text = "Make no more tasks. Finish with those that there are, and say what is left."
	}
	held, err := Tasks.Where(t, "r.held_by = ?1 AND (r.id = ?2 OR r.root_id = ?2)", a.ID, a.SubjectID)
	for _, task := range held {
		if err := t.addComment(task, model.User, text+"\n\n"+a.Answer); err != nil {
			return err
		}
	}
	return err
}
