package a2atask

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Send makes a task of a message to a published agent, or answers the question of the
// task that it names. A message that is sent again changes nothing, and gets its task as that now is.
func (s *Store) Send(ctx context.Context, agentID string, m model.A2AMessage) (model.A2ATask, error) {
	if err := m.Check(); err != nil {
		return model.A2ATask{}, err
	}
	digest := m.Digest()
	return db.Writing(ctx, s.core, func(t *db.Tx) (model.A2ATask, error) {
		before, repeated, err := sqlite.First[struct{ TaskID, Key, ContextID, Digest string }](t, `SELECT m.task_id, k.key, k.context_id, m.digest
			FROM sent_messages m JOIN tasks k ON k.id = m.task_id WHERE m.agent_id = ? AND m.message_id = ?`, agentID, m.MessageID)
		if err != nil {
			return model.A2ATask{}, err
		}
		if repeated {
			if before.Digest != digest || cmp.Or(m.ContextID, before.ContextID) != before.ContextID {
				return model.A2ATask{}, model.Errorf(model.Invalid, "The messageId %q was used for a different message, on %s. Use a new one.", m.MessageID, before.Key)
			}
			return readTask(t, agentID, before.TaskID)
		}
		taskID, err := storeMessage(t, agentID, m, digest)
		if err != nil {
			return model.A2ATask{}, err
		}
		return readTask(t, agentID, taskID)
	})
}

// storeMessage applies a new message, attaches its files, and records it so that a repeat is recognised.
func storeMessage(t *db.Tx, agentID string, m model.A2AMessage, digest string) (taskID string, err error) {
	var task model.Task
	if m.TaskID == "" {
		task, err = createTask(t, agentID, m)
	} else {
		task, err = answerQuestion(t, agentID, m)
	}
	if err != nil {
		return "", err
	}
	for _, file := range m.Files {
		if _, err := library.Attach(t, task.ID, file.Name, file.Content, library.SearchableText(file.Content)); err != nil {
			return "", err
		}
	}
	return task.ID, t.Exec("INSERT INTO sent_messages (task_id, agent_id, message_id, digest, created_at, parts) VALUES (?, ?, ?, ?, ?, ?)",
		task.ID, agentID, m.MessageID, digest, t.Now, m.Parts)
}

func createTask(t *db.Tx, agentID string, m model.A2AMessage) (model.Task, error) {
	agent, err := publishedAgent(t, agentID)
	if err != nil {
		return model.Task{}, err
	}
	task, err := t.SaveTask(model.NewTask(agent.CompanyID), model.WithinLimits(func(f *model.TaskFields) error {
		f.Title, f.Description, f.AssigneeAgentID = titleOfMessage(m.Text), m.Text, &agent.ID
		return nil
	}))
	if err != nil {
		return task, err
	}
	return task, db.Tasks.Update(t, task.ID, sqlite.Columns{"context_id": cmp.Or(m.ContextID, sqlite.NewID()), "context_agent_id": agent.ID})
}

// titleOfMessage is the first line of a text, unless that only opens a block of code.
func titleOfMessage(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.HasPrefix(line, "```") {
		line = ""
	}
	return cmp.Or(model.Headline(line), "A message over A2A")
}

func answerQuestion(t *db.Tx, agentID string, m model.A2AMessage) (model.Task, error) {
	sent, err := readTask(t, agentID, m.TaskID)
	if err != nil {
		return model.Task{}, err
	}
	const instead = "Leave taskId out, and the message becomes the next task of its context."
	switch {
	case m.ContextID != "" && m.ContextID != *sent.ContextID:
		return model.Task{}, model.Errorf(model.Invalid, "%s belongs to the context %q, not to %q.", sent.Key, *sent.ContextID, m.ContextID)
	case sent.State.Ended():
		return model.Task{}, model.Errorf(model.Conflict, "%s has ended. %s", sent.Key, instead)
	case model.OrZero(sent.Awaited).Kind != model.ApprovalQuestion:
		return model.Task{}, model.Errorf(model.Conflict, "%s has asked no question. %s", sent.Key, instead)
	case !m.MayAnswer:
		return model.Task{}, model.Errorf(model.Forbidden, "Answering the question of %s takes a token with the approve scope. It also waits in Agentco's inbox.", sent.Key)
	}
	answer := model.Answer{Decision: model.DecisionApprove, Text: strings.TrimSpace(m.Text)}
	if err := model.CheckTexts(answer); err != nil {
		return model.Task{}, err
	}
	_, err = t.AnswerApproval(sent.Awaited.ID, answer)
	return sent.Task, err
}
