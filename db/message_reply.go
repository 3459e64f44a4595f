package db

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// wakeIsReady is the SQL for "nothing but a folder keeps wake r from its run". An agent writes one reply at a time.
var wakeIsReady = `r.run_id IS NULL AND r.held_by IS NULL
	AND (SELECT ` + agentWait + ` FROM agents a WHERE a.id = r.agent_id) IS NULL
	AND NOT EXISTS (SELECT 1 FROM ` + liveRunsOf + `r.agent_id AND kind = 'reply')
	AND NOT EXISTS (SELECT 1 FROM leases WHERE resource = 'task:' || r.task_id)
	AND NOT EXISTS (SELECT 1 FROM (SELECT coalesce(r.task_id, r.charged_task_id) AS id) wanted JOIN tasks r ON r.id = wanted.id WHERE ` + taskOverBudget + `)`

// wakeYields is the SQL for "the last run of wake r's agent was a reply that met an outage, and a task is ready to probe that".
// Replies start before tasks, so one that the provider always fails would otherwise take every probe.
var wakeYields = `EXISTS (SELECT 1 FROM runs last JOIN connectors troubled ON troubled.id = last.connector_id AND troubled.trouble = 'unavailable'
	WHERE last.seq = (SELECT max(seq) FROM runs WHERE agent_id = r.agent_id) AND last.kind = 'reply' AND last.reason = 'provider_unavailable'
	AND EXISTS (SELECT 1 FROM agents a JOIN tasks r INDEXED BY tasks_queue ON r.assignee_agent_id = a.id AND r.status = 'todo' ` + joinWorkspace + `
		WHERE a.connector_id = troubled.id AND ` + todoWait + ` = 'slot'))`

// ReadyWakes returns the ids of the wakes whose reply may start, oldest first.
func (s *Store) ReadyWakes(ctx context.Context) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT r.id FROM wakes r WHERE "+wakeIsReady+" AND NOT "+wakeYields+" ORDER BY r.seq")
	})
}

// ClaimReply stores the queued reply run of a wake, as Claim does for a task's work.
func (s *Store) ClaimReply(ctx context.Context, wakeID string, claim Claim) (model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (run model.Run, err error) {
		w, err := wakes.Find(t, "r.id = ? AND "+wakeIsReady, wakeID)
		if err != nil {
			return run, err
		}
		if w == nil {
			return run, model.Errorf(model.Busy, "That reply cannot start now.")
		}
		id, values := sqlite.NewID(), sqlite.Columns{"channel_id": w.ChannelID, "charged_task_id": w.ChargedTaskID}
		agent, connector, err := t.agentRun(values, model.StepReply, w.AgentID)
		if err != nil {
			return run, err
		}
		if err := t.placeReply(id, *w, agent, connector.TakesCommand(), values); err != nil {
			return run, err
		}
		run, err = t.insertRun(id, model.Operation{CompanyID: w.CompanyID, TaskID: model.OrZero(w.TaskID)}, claim, values)
		if err != nil {
			return run, err
		}
		return run, t.Exec("UPDATE wakes SET run_id = ?4 WHERE "+samePlace+" AND held_by IS NULL", w.AgentID, w.TaskID, w.ChannelID, id)
	})
}

// placeReply grants a reply its leases, and adds its folder to values. A CLI
// replies read-only, and so needs no lock on that. A program that could write
// gets one, and is kept out of a workspace whose tasks have worktrees.
func (t *Tx) placeReply(runID string, w model.Wake, agent model.Agent, writes bool, values sqlite.Columns) error {
	label, workspaceID := agent.Name+" for a reply", agent.WorkspaceID
	task, err := Tasks.Optional(t, w.TaskID)
	if err != nil {
		return err
	}
	if task != nil {
		workspaceID = cmp.Or(task.EffectiveWorkspaceID, workspaceID)
		if err := t.grant(taskResource(task.ID), runID, label, task.Key); err != nil {
			return err
		}
	}
	workspace, err := Workspaces.Find(t, "r.company_id = ?1 AND (r.id = ?2 OR ?2 IS NULL AND r.is_primary)", w.CompanyID, workspaceID)
	if err != nil {
		return err
	}
	if workspace != nil {
		if err := t.refreshWorkspace(workspace); err != nil {
			return err
		}
	}
	folder := filepath.Join(t.Store.Dir(), "agents", agent.ID)
	if workspace != nil && (!writes || workspace.Isolation == model.IsolationShared || workspace.Repository == "") {
		values["workspace_id"], folder = workspace.ID, workspace.RealPath
	}
	values["folder"] = folder
	if writes {
		return t.grant(folderResource(folder), runID, label, "The folder "+folder)
	}
	worktree, err := worktrees.Find(t, "r.id = ? AND NOT r.removed AND r.branch <> ''", w.TaskID)
	if err != nil {
		return err
	}
	if worktree != nil {
		values["folder"] = worktree.Folder
	}
	return nil
}

const shownMessages = 30

func (t *Tx) replyRequestOf(run model.Run) (call model.ReplyRequest, err error) {
	call.Wakes, err = wakes.Where(t, "r.run_id = ? ORDER BY r.seq", run.ID)
	if err != nil {
		return call, err
	}
	call.Channel, err = channels.Optional(t, run.ChannelID)
	if err != nil {
		return call, err
	}
	call.Messages, err = Messages.Where(t, "r.channel_id = ? ORDER BY r.seq DESC LIMIT ?", run.ChannelID, shownMessages)
	slices.Reverse(call.Messages)
	return call, err
}

// applyReplyEnd puts what came of a reply where it was asked for. It leaves the task's status alone.
func (t *Tx) applyReplyEnd(run model.Run, ending model.Ending) error {
	if ending.WaitsForConnector() {
		return t.wakeAgain(run)
	}
	switch {
	case run.Status == model.RunSucceeded:
		if err := t.postReply(run); err != nil {
			return err
		}
	case model.OrZero(run.Reason) != model.ReasonStopRequested:
		if err := t.postInConversation(run, nil, run.Detail); err != nil {
			return err
		}
	}
	if model.OrZero(run.Reason) == model.ReasonBudgetSpent {
		spent, err := t.spentOver(run.CompanyID, run.AgentID, run.ForTask())
		if err != nil {
			return err
		}
		if spent != nil {
			return t.wakeAgain(run)
		}
	}
	return t.Exec("DELETE FROM wakes WHERE run_id = ?", run.ID)
}

// wakeAgain leaves what a reply was to answer to a later one.
func (t *Tx) wakeAgain(run model.Run) error {
	return t.Exec("UPDATE wakes SET run_id = NULL WHERE run_id = ?", run.ID)
}

// postReply posts a run's last text, unless it has spoken there by itself.
func (t *Tx) postReply(run model.Run) error {
	spoke, err := sqlite.Scalar[bool](t, `SELECT EXISTS (SELECT 1 FROM comments WHERE task_id = ?1 AND author = ?3 AND seq > ?4)
		OR EXISTS (SELECT 1 FROM messages WHERE channel_id = ?2 AND author = ?3 AND created_at >= ?5)`,
		run.TaskID, run.ChannelID, run.Actor(), run.LastComment, run.StartedAt)
	if spoke || err != nil {
		return err
	}
	return t.postInConversation(run, &run, run.Result)
}

// postInConversation adds text to the conversation of a reply run, as the words of by, or else the System's.
func (t *Tx) postInConversation(in model.Run, by *model.Run, text string) error {
	if model.IsBlank(text) {
		return nil
	}
	author := model.System
	if by != nil {
		author = by.Actor()
	}
	channel, err := channels.Optional(t, in.ChannelID)
	if err != nil {
		return err
	}
	if channel != nil {
		_, err := t.post(*channel, author, by, text)
		return err
	}
	task, err := Tasks.Optional(t, model.OrNil(in.TaskID))
	if err != nil || task == nil {
		return err
	}
	if err := t.addComment(*task, author, text); err != nil || by == nil {
		return err
	}
	return t.wakeAddressed(conversationOn(*task), by, text)
}
