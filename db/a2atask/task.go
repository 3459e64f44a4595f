package a2atask

import (
	"context"
	"strconv"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	lastWorkRun  = "(SELECT max(seq) FROM runs WHERE task_id = r.id AND kind = 'work' AND rewind_id IS NULL)"
	openQuestion = "status = 'pending' AND kind = 'question' AND holds_task"
)

// taskState is the TurnState of task r. Work that waits to be accepted or merged is completed: the caller has its answer.
const taskState = `CASE
	WHEN EXISTS (SELECT 1 FROM runs WHERE task_id = r.id AND ended_at IS NULL AND kind = 'work') THEN 'working'
	WHEN r.status = 'cancelled' THEN iif(EXISTS (SELECT 1 FROM runs WHERE task_id = r.id AND ended_at IS NULL AND kind <> 'reply'), 'working', 'cancelled')
	WHEN r.status = 'done' THEN 'completed'
	WHEN r.stopped = '` + model.StoppedWithAll + `' THEN 'working'
	WHEN r.status = 'blocked' THEN 'failed'
	WHEN r.status = 'in_review' THEN CASE
		WHEN EXISTS (SELECT 1 FROM operations WHERE task_id = r.id AND ` + db.IsActiveOperation + ` AND kind IN ('work', 'review')) THEN 'working'
		WHEN (SELECT status FROM runs WHERE seq = ` + lastWorkRun + `) <> 'succeeded' THEN 'failed'
		ELSE 'completed' END
	WHEN EXISTS (SELECT 1 FROM approvals WHERE task_id = r.id AND ` + openQuestion + `) THEN 'asking'
	WHEN EXISTS (SELECT 1 FROM runs WHERE task_id = r.id AND kind <> 'reply') THEN 'working'
	ELSE 'submitted' END`

// PublishedAgent returns an agent that is served over A2A.
func (s *Store) PublishedAgent(ctx context.Context, id string) (model.Agent, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Agent, error) { return publishedAgent(t, id) })
}

func publishedAgent(t *db.Tx, id string) (model.Agent, error) {
	agent, err := db.Agents.Find(t, "r.id = ? AND r.published AND r.status IN ('idle', 'paused')", id)
	if err != nil {
		return model.Agent{}, err
	}
	if agent == nil {
		return model.Agent{}, model.Errorf(model.NotFound, `No agent is published as %q. "agentco a2a list" shows those that are, with their addresses.`, id)
	}
	return *agent, nil
}

// Task returns a task that was sent to an agent.
func (s *Store) Task(ctx context.Context, agentID, taskID string) (model.A2ATask, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.A2ATask, error) { return readTask(t, agentID, taskID) })
}

func readTask(t *db.Tx, agentID, taskID string) (sent model.A2ATask, err error) {
	stored, err := db.Tasks.Find(t, "r.id = ? AND r.context_agent_id = ?", taskID, agentID)
	if err != nil {
		return sent, err
	}
	if stored == nil {
		return sent, model.Errorf(model.NotFound, "This agent was sent no task %q, or it has been deleted.", taskID)
	}
	sent.Task = *stored
	sent.State, err = sqlite.Scalar[model.A2AState](t, "SELECT "+taskState+" FROM tasks r WHERE id = ?", taskID)
	if err != nil {
		return sent, err
	}
	sent.Run, err = db.Runs.Find(t, "r.seq = (SELECT "+lastWorkRun+" FROM tasks r WHERE id = ?)", taskID)
	if err != nil {
		return sent, err
	}
	sent.Submission, err = db.Submissions.Optional(t, stored.SubmissionID)
	if err != nil {
		return sent, err
	}
	sent.Awaited, err = db.Approvals.Find(t, "r.task_id = ? AND r.status = 'pending' AND r.holds_task ORDER BY r.kind <> 'question', r.seq", taskID)
	if err != nil {
		return sent, err
	}
	sent.Questions, err = db.Approvals.Where(t, "r.task_id = ? AND r.status = 'approved' AND r.kind = 'question' AND r.holds_task ORDER BY r.seq", taskID)
	if err != nil {
		return sent, err
	}
	sent.Sent, err = sqlite.All[model.SentMessage](t, "SELECT message_id, created_at, parts FROM sent_messages WHERE task_id = ? ORDER BY seq", taskID)
	if err != nil {
		return sent, err
	}
	if !sent.State.Ended() || sent.Run == nil {
		return sent, nil
	}
	sent.Output, err = programOutput(t, *sent.Run)
	return sent, err
}

// maxOutputBytes and maxOutputLines bound a Turn's Output.
const maxOutputBytes, maxOutputLines = 1 << 20, 10_000

func programOutput(t *db.Tx, run model.Run) (string, error) {
	return sqlite.Scalar[string](t, `SELECT coalesce(group_concat(text, char(10) ORDER BY id), '') FROM events WHERE id IN (SELECT id FROM (
			SELECT id, sum(size) OVER (ORDER BY id DESC) AS total FROM (
				SELECT id, octet_length(text) + 1 AS size FROM events WHERE run_id = ?1 AND type = 'text' ORDER BY id DESC LIMIT ?2)
		) WHERE total <= ?3) AND (SELECT kind FROM connectors WHERE id = ?4) = 'process'`, run.ID, maxOutputLines, maxOutputBytes, run.ConnectorID)
}

// Tasks lists the tasks that were sent to an agent, the one that changed last first, and counts all that match.
func (s *Store) Tasks(ctx context.Context, agentID string, by model.A2ATaskFilter, page model.Page) (list model.List[model.A2ATask], total int, err error) {
	f := sqlite.Filter{}.And("r.context_agent_id = ?", agentID).And("r.context_id = ?", by.ContextID).
		And(taskState+" = ?", string(by.State)).And("r.updated_at >= ?", string(by.ChangedSince))
	matching := " FROM tasks r WHERE " + strings.Join(f.Conditions, " AND ")
	at, position, _ := strings.Cut(page.After, "/")
	seq, bad := strconv.ParseInt(position, 10, 64)
	if page.After != "" && (bad != nil || model.Time(at).Time().IsZero()) {
		return list, 0, model.Errorf(model.Invalid, "pageToken is %q, which is not one. Pass the nextPageToken of the page before.", page.After)
	}
	err = s.core.Read(ctx, func(t *db.Tx) (err error) {
		total, err = sqlite.Scalar[int](t, "SELECT count(*)"+matching, f.Args...)
		if err != nil {
			return err
		}
		found, err := sqlite.All[model.Record](t, "SELECT seq, id, updated_at"+matching+" AND (? = '' OR (updated_at, seq) < (?, ?)) ORDER BY updated_at DESC, seq DESC LIMIT ?",
			append(f.Args, at, at, seq, page.Limit+1)...)
		if err != nil {
			return err
		}
		room := model.NewPageRoom(page.Limit)
		for i, record := range found {
			if room.Full() {
				last := found[i-1]
				list.Next = new(string(last.UpdatedAt) + "/" + strconv.FormatInt(last.Seq, 10))
				break
			}
			task, err := readTask(t, agentID, record.ID)
			if err != nil {
				return err
			}
			list.Items = append(list.Items, task)
			room.Add(task)
		}
		return nil
	})
	return list, total, err
}

// TextAfter returns what the agents that work on a task have said after an event.
func (s *Store) TextAfter(ctx context.Context, taskID string, after int64) (model.History, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.History, error) {
		events, more, err := t.SomeEvents(model.MaxPage, `SELECT * FROM events WHERE id IN (SELECT e.id FROM runs r CROSS JOIN events e INDEXED BY events_run ON e.run_id = r.id
			WHERE r.task_id = ? AND r.kind = 'work' AND r.rewind_id IS NULL AND e.id > ? AND e.type = 'text' ORDER BY e.id LIMIT ?) ORDER BY id`, taskID, after, model.MaxPage+1)
		if err != nil {
			return model.History{}, err
		}
		return t.HistoryOf(events, more)
	})
}

// CancelTask cancels a task that was sent to an agent, and asks for its run to be stopped. One that has ended otherwise is a Conflict.
func (s *Store) CancelTask(ctx context.Context, agentID, taskID string) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		sent, err := readTask(t, agentID, taskID)
		if err != nil {
			return err
		}
		switch {
		case sent.Status == model.TaskCancelled:
			return nil
		case sent.State.Ended():
			return model.Errorf(model.Conflict, "%s has %s already, so there is nothing to cancel.", sent.Key, sent.State)
		}
		return cancel(t, sent.Task)
	})
}

func cancel(t *db.Tx, task model.Task) error {
	if err := t.CancelTask(task); err != nil {
		return err
	}
	return t.StopReplies(task.ID)
}
