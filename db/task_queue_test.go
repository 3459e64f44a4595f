package db_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// queueChanges are writes to all that a wait depends on. ?1 and ?2 are tasks, ?3 is an agent, ?4 a workspace, ?5 a project and ?6 is 0 or 1.
// They are SQL, so that they reach in a few steps what would take the product many.
var queueChanges = []string{
	"UPDATE tasks SET status = 'todo' WHERE id = ?1",
	"UPDATE tasks SET status = iif(?6, 'todo', 'backlog') WHERE id = ?1",
	"UPDATE tasks SET status = iif(?6, 'todo', 'in_review') WHERE id = ?1",
	"UPDATE tasks SET status = iif(?6, 'done', 'cancelled') WHERE id = ?1",
	"UPDATE tasks SET priority = iif(?6, 'urgent', 'low') WHERE id = ?1",
	"UPDATE tasks SET assignee_agent_id = iif(?6, ?3, NULL) WHERE id = ?1",
	"UPDATE tasks SET assignee_agent_id = ?3 WHERE id = ?1",
	"UPDATE tasks SET workspace_id = iif(?6, ?4, NULL) WHERE id = ?1",
	"UPDATE tasks SET project_id = iif(?6, ?5, NULL) WHERE id = ?1",
	"UPDATE tasks SET parent_id = (SELECT id FROM tasks o WHERE id = ?2 AND o.seq < tasks.seq) WHERE id = ?1",
	"UPDATE tasks SET delegated_from = (SELECT id FROM tasks o WHERE id = ?2 AND o.seq < tasks.seq) WHERE id = ?1",
	"UPDATE tasks SET needs_plan = NOT needs_plan WHERE id = ?1",
	"UPDATE tasks SET awaits_subtasks = NOT awaits_subtasks WHERE id = ?1",
	"UPDATE tasks SET budget_tokens = iif(?6, 5, NULL) WHERE id = ?1",
	"UPDATE tasks SET budget_usd = iif(?6, 0, 1) WHERE id = ?1",
	"UPDATE tasks SET try_of = iif(?6, ?2, NULL) WHERE id = ?1",
	"UPDATE tasks SET retry_at = iif(?6, '2999-01-01T00:00:00.000Z', NULL) WHERE id = ?1",
	"UPDATE tasks SET held_by = (SELECT id FROM approvals WHERE task_id = ?2) WHERE id = ?1",
	"DELETE FROM tasks WHERE id = ?1 AND ?6",
	"INSERT OR IGNORE INTO blockers SELECT r.id, o.id FROM tasks r, tasks o WHERE r.id = ?1 AND o.id = ?2",
	"DELETE FROM blockers WHERE task_id = ?1",
	`INSERT INTO approvals (id, company_id, status, task_id, agent_name, subject_id, holds_task, title, body, created_at, updated_at)
		SELECT hex(randomblob(8)), company_id, 'pending', id, '', '', ?6, 'Which?', '', created_at, created_at FROM tasks WHERE id = ?1`,
	"UPDATE approvals SET status = 'approved' WHERE task_id = ?1",
	"DELETE FROM approvals WHERE task_id = ?1",
	`INSERT INTO spend_totals SELECT id, '', company_id, 9 * ?6, 1000000 * ?6, 0, 0, 0 FROM tasks WHERE id = ?1
		ON CONFLICT DO UPDATE SET tokens = excluded.tokens, micro_usd = excluded.micro_usd`,
	"DELETE FROM spend_totals WHERE owner_id = ?1",
	`INSERT OR IGNORE INTO worktrees (id, company_id, task_key, workspace_id, origin, root, folder, branch, created_at, updated_at)
		SELECT id, company_id, key, ?4, '', '', '', 'work', created_at, created_at FROM tasks WHERE id = ?1`,
	"UPDATE worktrees SET removed = NOT removed WHERE id = ?1",
	"DELETE FROM worktrees WHERE id = ?1",
	"UPDATE projects SET workspace_id = iif(?6, ?4, NULL) WHERE id = ?5",
	"UPDATE workspaces SET repository = real_path, isolation = iif(?6, 'worktree', 'shared') WHERE id = ?4",
	"UPDATE agents SET workspace_id = iif(?6, ?4, NULL) WHERE id = ?3",
	"UPDATE agents SET status = iif(?6 AND status = 'idle', 'paused', 'idle') WHERE id = ?3",
	"UPDATE agents SET budget_monthly_tokens = iif(?6 AND budget_monthly_tokens IS NULL, 0, NULL) WHERE id = ?3",
	"UPDATE companies SET status = iif(?6 AND status = 'active', 'paused', 'active')",
	"INSERT OR IGNORE INTO leases (resource, holder, granted_at) SELECT resource, 'reservation-1', created_at FROM workspaces WHERE id = ?4",
	"INSERT OR IGNORE INTO leases (resource, holder, granted_at) VALUES ('task:' || ?1, 'reservation-1', '')",
	"DELETE FROM leases",
}

func TestQueueAgreesWithTheRulesAfterAnyChange(t *testing.T) {
	newScene := scenes(t)
	rapid.Check(t, func(t *rapid.T) {
		s := newScene(t)
		var tasks, agents, workspaces []string
		for n := range 2 {
			agents = append(agents, dbtest.Must(s.CreateAgent(s.ctx, s.company, dbtest.Set[model.AgentFields](dbtest.Fields{"name": fmt.Sprint("Ada ", n)}))).ID)
			folder := dbtest.Fields{"localPath": s.folder(fmt.Sprint(n))}
			workspaces = append(workspaces, dbtest.Must(s.CreateWorkspace(s.ctx, s.company, dbtest.Set[model.WorkspaceFields](folder))).ID)
		}
		project := dbtest.Must(s.CreateProject(s.ctx, s.company, dbtest.Set[model.ProjectFields](dbtest.Fields{"name": "P"}))).ID
		for n := range 6 {
			values := dbtest.Fields{"title": "Work", "assigneeAgentId": agents[n%2]}
			if n > 0 && rapid.Bool().Draw(t, "subtask") {
				values["parentId"] = pick(t, "parent", tasks...)
			}
			tasks = append(tasks, dbtest.Must(s.CreateTask(s.ctx, s.company, dbtest.Set[model.TaskFields](values))).ID)
			if rapid.IntRange(0, 2).Draw(t, "in a conversation") == 2 {
				s.exec(t, "UPDATE tasks SET context_id = 'talk', context_agent_id = ? WHERE id = ?", agents[0], tasks[n])
			}
		}
		// Rapid favours the first of a list, and a permutation has each change in it.
		for range 3 {
			for _, change := range rapid.Permutation(queueChanges).Draw(t, "changes") {
				s.exec(t, "WITH given AS (SELECT ?6) "+change,
					pick(t, "task", tasks...), pick(t, "other", tasks...), pick(t, "agent", agents...), pick(t, "workspace", workspaces...), project, rapid.Bool().Draw(t, "flag"))
				s.requireSoundQueue(t)
			}
		}
	})
}

func (s *scene) exec(t *rapid.T, statement string, args ...any) {
	require.NoError(t, s.Write(s.ctx, func(tx *db.Tx) error { return tx.Exec(statement, args...) }))
}

// requireSoundQueue compares what the dispatcher and the inbox find with what each task says of itself.
func (s *scene) requireSoundQueue(t *rapid.T) {
	var todo []model.Task
	var heldUp []string
	require.NoError(t, s.Read(s.ctx, func(tx *db.Tx) error {
		require.Empty(t, dbtest.Must(sqlite.All[int64](tx, db.MisplacedInQueue())))
		todo = dbtest.Must(db.Tasks.Where(tx, "r.status = 'todo' ORDER BY r.urgency, r.seq"))
		holdups, _, err := tx.Holdups(s.company, db.HoldupChoice{})
		for _, h := range holdups {
			heldUp = append(heldUp, dbtest.Must(tx.TasksOf([]model.Holdup{h}))...)
		}
		return err
	}))
	offered := []string{}
	for _, task := range todo {
		if task.WaitsFor == model.WaitSlot {
			require.Equal(t, task.ID, dbtest.Must(s.NextReady(s.ctx, offered)), task.Key)
			offered = append(offered, task.ID)
		}
		isHoldup := task.Waiting.NeedsYou || slices.Contains([]model.WaitKind{model.WaitBudget, model.WaitSignIn, model.WaitProvider}, task.WaitsFor)
		require.Equal(t, isHoldup, slices.Contains(heldUp, task.ID), "%s waits for %s", task.Key, task.WaitsFor)
	}
	require.Empty(t, dbtest.Must(s.NextReady(s.ctx, offered)))
}

func TestDoctorRebuildsAQueueThatHasLostATask(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	f.Tamper("DELETE FROM todo_tasks")
	require.Equal(t, []string{"The queue of waiting tasks is out of date for ACME-1."}, dbtest.Must(f.Doctor.Audit(t.Context())))
	require.Len(t, dbtest.Must(f.Doctor.Repair(t.Context())), 1)
	require.Empty(t, dbtest.Must(f.Doctor.Audit(t.Context())))
	require.Equal(t, task.ID, dbtest.Must(f.NextReady(t.Context(), nil)))
}

func TestTaskThatAnotherProgramMadeReadyIsFoundAtTheNextStart(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	f.changeTask(task, dbtest.Fields{"status": "backlog"})
	f.Tamper("UPDATE tasks SET status = 'todo'")
	require.Equal(t, task.ID, dbtest.Must(f.OpenAgain().NextReady(t.Context(), nil)))
}
