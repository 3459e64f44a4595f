package routine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	// maxStreak ends a loop that goes through tasks: a beat delegates one, whose end is news for the next.
	maxStreak    = 10
	maxNews      = 30
	maxNewsRunes = 300
)

const beating = `SELECT h.*, a.name AS agent_name, a.company_id, a.heartbeat_seconds AS seconds
	FROM heartbeats h JOIN agents a ON a.id = h.agent_id JOIN companies c ON c.id = a.company_id
	WHERE a.status = 'idle' AND c.status = 'active'`

// Heartbeats returns those of the agents that can take a run.
func (s *Store) Heartbeats(ctx context.Context) ([]model.Heartbeat, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Heartbeat, error) { return sqlite.All[model.Heartbeat](t, beating) })
}

// Beat wakes an agent if something is new for it. Otherwise it writes no event.
func (s *Store) Beat(ctx context.Context, agentID string, now time.Time) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		h, found, err := sqlite.First[model.Heartbeat](t, beating+" AND a.id = ?", agentID)
		if err != nil {
			return err
		}
		if !found {
			return nil
		}
		if err := t.Exec("UPDATE heartbeats SET looked_at = ? WHERE agent_id = ?", model.At(now), agentID); err != nil {
			return err
		}
		state, err := sqlite.Scalar[struct{ Woken, Prompted bool }](t, `SELECT
			EXISTS (SELECT 1 FROM wakes WHERE agent_id = ? AND cause = 'heartbeat') AS woken,
			EXISTS (SELECT 1 FROM events WHERE transcript = 0 AND company_id = ? AND id > ? AND (actor = 'user' OR type = 'routine.fired')) AS prompted`,
			agentID, h.CompanyID, h.LastEvent)
		if err != nil {
			return err
		}
		if state.Prompted {
			h.Streak = 0
		}
		// The news keeps until a later beat.
		if state.Woken || h.Streak >= maxStreak {
			return nil
		}
		return tellNews(t, h)
	})
}

func tellNews(t *db.Tx, h model.Heartbeat) error {
	items, err := sqlite.All[news](t, newsQuery(), h.AgentID, h.CompanyID, h.LastMessage, h.LastComment, h.LastEvent, maxNews)
	if err != nil {
		return err
	}
	if len(items) > 0 {
		h.Streak++
		if err := t.Wake(model.Wake{CompanyID: h.CompanyID, AgentID: h.AgentID, Cause: model.WakeHeartbeat, Note: newsInWords(items)}); err != nil {
			return err
		}
		text := h.AgentName + "'s check-in found news"
		if h.Streak == maxStreak {
			text += fmt.Sprintf(" for the %dth time since you or a routine last did something, and rests until then", maxStreak)
		}
		if err := t.Announce("agent", h.AgentID, "heartbeat", text, model.OfCompany(h.CompanyID)); err != nil {
			return err
		}
	}
	return t.Exec("UPDATE heartbeats SET (last_event, last_comment, last_message) = (SELECT * FROM newest), streak = ? WHERE agent_id = ?", h.Streak, h.AgentID)
}

// news is one thing that happened, and how many did in all.
type news struct {
	What, Text string
	Total      int
}

// newsQuery selects the latest news of agent ?1 in company ?2, past its cursors ?3 to ?5.
func newsQuery() string {
	// Another way has brought the agent to that place since, or is about to.
	attended := func(column, place, since string) string {
		return fmt.Sprintf(`(EXISTS (SELECT 1 FROM wakes WHERE agent_id = ?1 AND %[1]s = %[2]s)
			OR EXISTS (SELECT 1 FROM runs WHERE %[1]s = %[2]s AND +agent_id = ?1 AND created_at >= %[3]s))`, column, place, since)
	}
	const ofTasks = " FROM events e JOIN tasks k ON k.id = e.subject_id WHERE e.transcript = 0 AND e.company_id = ?2 AND e.id > ?5 AND "
	return `WITH news (at, actor, what, text) AS (
		SELECT m.created_at, m.author, iif(m.author = 'user', 'The person', m.author_name) || ' wrote in #' || c.name, substr(m.body, 1, 1000)
		FROM messages m JOIN channels c ON c.id = m.channel_id
		WHERE m.company_id = ?2 AND m.seq > ?3 AND c.members = '[]' AND NOT ` + attended("channel_id", "c.id", "m.created_at") + `
		UNION ALL
		SELECT c.created_at, c.author, iif(c.author = 'user', 'The person', c.author_name) || ' commented on your task ' || k.key, substr(c.body, 1, 1000)
		FROM comments c JOIN tasks k ON k.id = c.task_id
		WHERE c.seq > ?4 AND k.assignee_agent_id = ?1 AND k.status ` + db.IsOpen + ` AND c.author <> 'system'
			AND NOT ` + attended("task_id", "k.id", "c.created_at") + `
		UNION ALL
		SELECT max(e.at), e.actor, e.text, k.title || coalesce('. ' || k.blocked_reason, '')` + ofTasks + `
			e.type = 'task.updated' AND k.status IN ('done', 'blocked') AND e.text = k.key || ' is ' || k.status
			AND k.assignee_agent_id IS NOT ?1
			AND (k.created_by = 'agent:' || ?1 OR k.assignee_agent_id IN (SELECT id FROM agents WHERE reports_to = ?1))
			AND NOT ` + attended("task_id", "k.id", "e.at") + ` AND NOT ` + attended("task_id", "k.parent_id", "e.at") + `
			AND NOT EXISTS (SELECT 1 FROM tasks p WHERE p.id = k.parent_id AND p.assignee_agent_id = ?1 AND p.status = 'todo' AND k.status = 'done')
		GROUP BY k.id
		UNION ALL
		SELECT e.at, e.actor, k.key || ' is new and has no assignee', k.title` + ofTasks + `
			e.type = 'task.created' AND k.assignee_agent_id IS NULL AND k.status ` + db.IsOpen + `
			AND EXISTS (SELECT 1 FROM agents WHERE reports_to = ?1 AND status <> 'terminated')
	)
	SELECT what, text, count(*) OVER () AS total FROM news
	WHERE actor <> 'agent:' || ?1 AND NOT EXISTS (
		SELECT 1 FROM runs r JOIN heartbeat_runs h ON h.run_id = r.id
		WHERE r.agent_id = substr(news.actor, length('agent:') + 1) AND news.at BETWEEN r.created_at AND coalesce(r.ended_at, news.at))
	ORDER BY at DESC LIMIT ?6`
}

// newsInWords is a markdown list, oldest first, in which no one's text can start a line.
func newsInWords(items []news) string {
	var lines []string
	if left := items[0].Total - len(items); left > 0 {
		lines = append(lines, fmt.Sprintf("- Earlier news that is left out: %d", left))
	}
	for _, item := range slices.Backward(items) {
		lines = append(lines, "- "+model.OneLine(item.What+": "+item.Text, maxNewsRunes))
	}
	return strings.Join(lines, "\n")
}
