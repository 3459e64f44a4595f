package report

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/inbox"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Notices returns the notices of the events after an id. What has been dealt with since is left out.
func (s *Store) Notices(ctx context.Context, after int64) (model.Notices, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Notices, error) { return noticesAfter(t, after) })
}

func noticesAfter(t *db.Tx, after int64) (model.Notices, error) {
	events, more, err := t.SomeEvents(model.MaxPage, "SELECT * FROM events INDEXED BY events_state WHERE transcript = 0 AND id > ? ORDER BY id", after)
	if err != nil {
		return model.Notices{Cursor: after}, err
	}
	found := model.Notices{Items: []model.Notice{}, Cursor: after, More: more}
	items := sync.OnceValues(func() ([]*inbox.Group, error) { return inbox.GroupsOf(t, tasksOf(events)) })
	for _, event := range events {
		found.Cursor = event.ID
		n, err := noticeOf(t, event)
		if err != nil {
			return found, err
		}
		if n == nil {
			continue
		}
		n.Type, n.At, n.CompanyID = cmp.Or(n.Type, model.NoticeNeedsYou), event.At, *event.CompanyID
		if n.Path == "" {
			groups, err := items()
			if err != nil {
				return found, err
			}
			n, err = asItem(t, *n, groups)
			if err != nil {
				return found, err
			}
			if n == nil {
				continue
			}
		}
		n.Company, err = sqlite.Scalar[string](t, "SELECT name FROM companies WHERE id = ?", n.CompanyID)
		if err != nil {
			return found, err
		}
		// A notice replaces an earlier one that says the same.
		found.Items = slices.DeleteFunc(found.Items, func(old model.Notice) bool { return old.SubjectID == n.SubjectID && old.Body == n.Body })
		found.Items = append(found.Items, *n)
	}
	return found, nil
}

func tasksOf(events []model.Event) (ids []string) {
	for _, event := range events {
		if event.TaskID != nil {
			ids = append(ids, *event.TaskID)
		}
	}
	return ids
}

// asItem makes a notice that of its item in the inbox. It returns nil if there is none, or if its subject has only joined one that was there.
func asItem(t *db.Tx, n model.Notice, groups []*inbox.Group) (*model.Notice, error) {
	i := slices.IndexFunc(groups, func(g *inbox.Group) bool { return g.FirstSubject() == n.SubjectID })
	if i < 0 {
		return nil, nil //nolint:nilnil // It is no news.
	}
	item, err := groups[i].Item(t)
	n.ItemID, n.Path = item.ID, "/inbox?item="+n.SubjectID
	if item.Approval == nil && len(item.TaskIDs) > 1 {
		n.Title, n.Body = model.Headline(item.Title), model.Headline(item.Why)
	}
	return &n, err
}

// noticeOf returns nil for an event that is no news, or the person's own doing. An approval needs an answer whoever caused it.
// A notice of something in the inbox comes without its Path.
func noticeOf(t *db.Tx, event model.Event) (n *model.Notice, err error) {
	var moved model.Transition
	_ = json.Unmarshal(event.Data, &moved)
	switch {
	case event.Type == "approval.created":
		return noticeOfApproval(t, event.SubjectID)
	case event.Actor == model.User || event.CompanyID == nil:
	case event.Type == "message.created":
		return noticeOfMessage(t, event.SubjectID)
	case event.Type == "budget.warned":
		n = &model.Notice{SubjectType: "budget", SubjectID: event.SubjectID, Title: "A budget is running out", Body: model.Headline(event.Text)}
		n.Path = "/costs?company=" + *event.CompanyID
	case event.Type == "goal.updated" && moved.Status == string(model.GoalAchieved):
		n = &model.Notice{Type: model.NoticeDone, SubjectType: "goal", SubjectID: event.SubjectID, Title: "A goal is achieved", Body: model.Headline(event.Text)}
		n.Path = "/goals?company=" + *event.CompanyID
	case event.SubjectType == "task" && moved.Status == string(model.TaskTodo):
		return noticeOfStall(t, event.SubjectID)
	case event.TaskID != nil:
		return noticeOfTask(t, event, moved.Status)
	}
	return n, nil
}

func noticeOfApproval(t *db.Tx, id string) (*model.Notice, error) {
	a, err := db.Approvals.Find(t, "r.id = ? AND r.status = 'pending'", id)
	if a == nil {
		return nil, err
	}
	n := &model.Notice{
		SubjectType: "approval", SubjectID: id, TaskID: model.OrZero(a.TaskID), TaskKey: model.OrZero(a.TaskKey),
		Title: model.Headline(cmp.Or(a.AgentName, "Agentco")) + " asks you", Body: model.Headline(a.Title),
	}
	if n.TaskKey != "" {
		n.Title += " about " + n.TaskKey
	}
	return n, nil
}

func noticeOfMessage(t *db.Tx, id string) (*model.Notice, error) {
	m, err := db.Messages.Find(t, `r.id = ? AND EXISTS (SELECT 1 FROM channels WHERE id = r.channel_id AND instr(members, '"user"') AND read_up_to < r.seq)`, id)
	if m == nil {
		return nil, err
	}
	if m.Author == model.System {
		m.AuthorName = "Agentco"
	}
	return &model.Notice{SubjectType: "channel", SubjectID: m.ChannelID, Title: model.Headline(m.AuthorName) + " wrote to you", Body: model.Headline(m.Body)}, nil
}

func noticeOfStall(t *db.Tx, id string) (*model.Notice, error) {
	task, err := db.Tasks.Find(t, "r.id = ? AND r.status = 'todo'", id)
	if task == nil || !task.Waiting.NeedsYou {
		return nil, err
	}
	return &model.Notice{
		SubjectType: "task", SubjectID: id, TaskID: id, TaskKey: task.Key,
		Title: task.Key + " cannot start", Body: model.Headline(task.Title) + "\n" + model.Headline(task.Waiting.Text),
	}, nil
}

func noticeOfTask(t *db.Tx, event model.Event, status string) (*model.Notice, error) {
	want, state, counts := model.TaskInReview, "is ready for review", true
	var err error
	switch event.Type + " " + status {
	case "task.updated done":
		want, state = model.TaskDone, "is done"
	case "task.updated blocked":
		want, state = model.TaskBlocked, "is blocked"
		counts, err = isThePersonsTurn(t, *event.TaskID, "")
	case "task.updated in_review":
		// The person's turn comes when the operation has run its commands and its reviewer.
		counts = event.OperationID == nil
	case "operation.updated completed":
	case "pull_request.updated needs_you":
		state = "needs you"
	case "operation.updated failed", "operation.updated stopped":
		state = "needs you"
		counts, err = isThePersonsTurn(t, *event.TaskID, "")
	default:
		want, state = model.TaskBlocked, "is blocked"
		counts = event.Type == "run.ended" && event.OperationID == nil
		if counts {
			counts, err = isThePersonsTurn(t, *event.TaskID, event.SubjectID)
		}
	}
	if !counts {
		return nil, err
	}
	task, err := db.Tasks.Optional(t, event.TaskID)
	if task == nil || task.Status != want || task.OperationID != nil || task.AwaitsGitHub() {
		return nil, err
	}
	pr := model.OrZero(task.PullRequest)
	if want == model.TaskInReview && pr.UpToDate {
		state = "needs you"
	}
	n := &model.Notice{SubjectType: "task", SubjectID: task.ID, TaskID: task.ID, TaskKey: task.Key, Title: task.Key + " " + state, Body: model.Headline(task.Title)}
	if why := cmp.Or(task.BlockedReason, task.Setback, model.OrNil(cmp.Or(pr.LeftToDo, pr.Problem))); why != nil {
		n.Body += "\n" + model.Headline(*why)
	}
	if want == model.TaskDone {
		n.Type, n.Path = model.NoticeDone, "/tasks/"+task.Key
	}
	return n, nil
}

// isThePersonsTurn reports whether a task's setback is news for the person: at once if no
// manager has it, and otherwise at the end of the manager's reply, which replyID then names.
// It is none if they stopped it themselves, or if a budget's or a manager's approval tells of it.
func isThePersonsTurn(t *db.Tx, taskID, replyID string) (bool, error) {
	return sqlite.Scalar[bool](t, `WITH last AS (SELECT seq, reason FROM runs WHERE task_id = ?1 AND kind <> 'reply' ORDER BY seq DESC LIMIT 1)
		SELECT coalesce((SELECT reason FROM last), '') NOT IN ('stop_requested', 'budget_spent')
			AND (SELECT `+db.ManagerAt+` FROM tasks r WHERE r.id = ?1) IS NULL
			AND NOT EXISTS (SELECT 1 FROM approvals WHERE task_id = ?1 AND status = 'pending' AND kind = 'resume')
			AND ?2 = coalesce((SELECT r.id FROM runs r JOIN tasks k ON k.id = r.task_id JOIN agents a ON a.id = k.assignee_agent_id
				WHERE r.task_id = ?1 AND r.kind = 'reply' AND r.agent_id = a.reports_to AND r.seq > (SELECT seq FROM last)
					AND coalesce(r.reason, '') NOT IN ('rate_limited', 'provider_unavailable') ORDER BY r.seq), '')`, taskID, replyID)
}
