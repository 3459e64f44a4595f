package db

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var wakes = NewTable[model.Wake]("wakes", "wake", "SELECT r.* FROM wakes r")

// samePlace selects the wakes that one run of agent ?1 on task ?2 or in channel ?3 would answer.
const samePlace = "agent_id = ?1 AND task_id IS ?2 AND channel_id IS ?3 AND run_id IS NULL"

// Wake asks for a reply run. The wakes of one agent in one place share a run.
func (t *Tx) Wake(w model.Wake) error {
	if waiting, err := t.isWaiting(w); waiting || err != nil {
		return err
	}
	t.MarkStateChanged()
	_, err := wakes.Insert(t, sqlite.Columns{
		"company_id": w.CompanyID, "agent_id": w.AgentID, "task_id": w.TaskID, "channel_id": w.ChannelID,
		"cause": w.Cause, "note": w.Note, "delegation": w.Delegation, "held_by": w.HeldBy, "charged_task_id": w.ChargedTaskID,
	})
	return err
}

func (t *Tx) isWaiting(w model.Wake) (bool, error) {
	return sqlite.Scalar[bool](t, "SELECT 1 FROM wakes WHERE "+samePlace+" AND cause = ?4 AND note = ?5 AND held_by IS ?6 AND charged_task_id = ?7",
		w.AgentID, w.TaskID, w.ChannelID, w.Cause, w.Note, w.HeldBy, w.ChargedTaskID)
}

// conversation is a task's comments, or a channel.
type conversation struct {
	companyID         string
	taskID, channelID *string
	// where says for people which it is, such as "on ACME-1".
	where string
	// only, if set, are all who can read it.
	only []model.Actor
	// present, if set, is the id of an agent that reads it in its live run, and needs no waking.
	present string
}

func conversationOn(task model.Task) conversation {
	return conversation{companyID: task.CompanyID, taskID: &task.ID, where: "on " + task.Key}
}

func (c conversation) row() (table, id string) {
	if c.taskID != nil {
		return "tasks", *c.taskID
	}
	return "channels", *c.channelID
}

func (t *Tx) restartChain(c conversation) error {
	table, id := c.row()
	return t.Exec("UPDATE "+table+" SET wake_chain = 0 WHERE id = ? AND wake_chain > 0", id)
}

// wakeAddressed wakes the agents that a text mentions, and those in also, but
// never its author. by is the run that wrote it, or nil for the person.
func (t *Tx) wakeAddressed(c conversation, by *model.Run, text string, also ...string) error {
	// A channel lasts, so there each piece of work begins a chain of its own.
	if by == nil || (c.channelID != nil && by.Step == model.StepWork) {
		if err := t.restartChain(c); err != nil {
			return err
		}
	}
	if len(also) == 0 && !strings.Contains(text, "@") {
		return nil
	}
	staff, err := sqlite.All[model.Named](t, "SELECT id, name FROM agents WHERE company_id = ? AND status <> 'terminated' ORDER BY seq", c.companyID)
	if err != nil {
		return err
	}
	addressed := append(model.Mentioned(text, staff), also...)
	for _, agent := range staff {
		w := model.Wake{CompanyID: c.companyID, AgentID: agent.ID, TaskID: c.taskID, ChannelID: c.channelID, Cause: model.WakeMention}
		switch {
		case !slices.Contains(addressed, agent.ID), agent.ID == c.present, len(c.only) > 0 && !slices.Contains(c.only, model.AgentActor(agent.ID)):
		case by == nil:
			err = t.wakeForPerson(w, agent.Name)
		case model.OrZero(by.AgentID) != agent.ID:
			err = t.wakeInChain(c, *by, w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wakeForPerson is wake for one that the person causes. In a channel it says so if no reply is going to start by itself.
func (t *Tx) wakeForPerson(w model.Wake, name string) error {
	if err := t.Wake(w); err != nil || w.ChannelID == nil {
		return err
	}
	kind, err := sqlite.Scalar[model.WaitKind](t, "SELECT coalesce("+agentWait+", 'agent') FROM agents a WHERE a.id = ?", w.AgentID)
	if err != nil || kind == model.WaitAgent || kind == model.WaitRateLimit || kind == model.WaitProvider {
		return err
	}
	wait, err := t.explainWait(kind, model.Task{CompanyID: w.CompanyID}, &w.AgentID)
	if err != nil {
		return err
	}
	return t.postInConversation(model.Run{ChannelID: w.ChannelID}, nil, name+"'s reply has to wait. "+wait.Text)
}

// wakeInChain is wake for one that an agent causes. Past the limit it waits for the person.
func (t *Tx) wakeInChain(c conversation, by model.Run, w model.Wake) error {
	if w.TaskID == nil {
		w.ChargedTaskID = by.ForTask()
	}
	if waiting, err := t.isWaiting(w); waiting || err != nil {
		return err
	}
	table, id := c.row()
	chain, err := sqlite.Scalar[int](t, "UPDATE "+table+" SET wake_chain = wake_chain + 1 WHERE id = ? RETURNING wake_chain", id)
	if err != nil {
		return err
	}
	w.Delegation, err = t.delegationOf(by)
	if err != nil {
		return err
	}
	if chain > model.MaxWakeChain {
		w.HeldBy, err = t.askToGoOn(c)
		if err != nil {
			return err
		}
	}
	return t.Wake(w)
}

func (t *Tx) askToGoOn(c conversation) (approvalID *string, err error) {
	_, id := c.row()
	pending, err := Approvals.Find(t, "r.company_id = ? AND r.status = 'pending' AND r.kind = 'conversation' AND r.subject_id = ?", c.companyID, id)
	if err != nil {
		return nil, err
	}
	if pending != nil {
		return &pending.ID, nil
	}
	asked, err := t.requestApproval(model.Approval{
		CompanyID: c.companyID, Kind: model.ApprovalConversation, TaskID: c.taskID, SubjectID: id, Title: "Let the agents go on talking " + c.where + "?",
		Body: fmt.Sprintf("They have woken each other %[1]d times in a row. Approve to allow %[1]d more, or deny to leave it there.", model.MaxWakeChain),
	})
	return &asked.ID, err
}

func (t *Tx) applyConversationAnswer(a model.Approval) error {
	if a.Status == model.ApprovalDenied {
		return t.Exec("DELETE FROM wakes WHERE held_by = ?", a.ID)
	}
	if err := t.restartChain(conversation{taskID: a.TaskID, channelID: &a.SubjectID}); err != nil {
		return err
	}
	return t.Exec("UPDATE wakes SET held_by = NULL WHERE held_by = ?", a.ID)
}

// ManagerAt is the SQL for the id of the manager that looks at blocked task r, or will
// once it is free. One that a pause, a budget or a rate limit holds back does not keep it from the person.
var ManagerAt = `(SELECT a.id FROM wakes due JOIN agents a ON a.id = due.agent_id WHERE due.task_id = r.id AND due.cause = 'blocked'
	AND (due.run_id IS NOT NULL OR coalesce(` + agentWait + `, 'agent') = 'agent' AND NOT ` + taskOverBudget + `))`

// escalate gives a blocked task to its agent's manager, if there is one who could look at it.
// One that came over A2A is its caller's to send again.
func (t *Tx) escalate(task model.Task) error {
	if task.ContextID != nil {
		return nil
	}
	manager, found, err := sqlite.First[string](t, "SELECT m.id FROM agents a JOIN agents m ON m.id = a.reports_to WHERE a.id = ? AND m.status = 'idle'", task.AssigneeAgentID)
	if err != nil || !found {
		return err
	}
	return t.Wake(model.Wake{CompanyID: task.CompanyID, AgentID: manager, TaskID: &task.ID, Cause: model.WakeBlocked, Delegation: task.Delegation})
}
