package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/app/engine/quickstart"
	"github.com/agentco/agentco/db/model"
)

// TaskFilter narrows a list or a count of tasks.
type TaskFilter struct {
	Status          []model.TaskStatus `query:"status" doc:"Any of these, separated by commas."`
	WaitingFor      []model.WaitKind   `query:"waitingFor" doc:"Only the todo tasks that wait for any of these, separated by commas."`
	Stalled         bool               `query:"stalled" doc:"Only the todo tasks whose wait needs you."`
	AssigneeAgentID string             `query:"assigneeAgentId" doc:"An id, or none."`
	ProjectID       string             `query:"projectId"`
	ParentID        string             `query:"parentId"`
	Priority        model.Priority     `query:"priority"`
	BlockerID       string             `query:"blockerId" doc:"Only the tasks that this one blocks."`
	Text            string             `query:"q" maxLength:"500" doc:"Only tasks whose key, title or description has words, or parts of names such as refreshToken, that start with each of these. The task with exactly this key or number comes first, then those with exactly this title."`
}

func (f TaskFilter) filter() model.TaskFilter {
	return model.TaskFilter{
		Statuses: f.Status, WaitingFor: f.WaitingFor, Stalled: f.Stalled, AssigneeAgentID: f.AssigneeAgentID, ProjectID: f.ProjectID, ParentID: f.ParentID,
		Priority: f.Priority, BlockerID: f.BlockerID, Text: f.Text,
	}
}

type taskQuery struct {
	Ref
	Paging
	TaskFilter
	Order string `query:"order" enum:"oldest,newest" default:"oldest"`
}

// TaskCount is how many tasks a filter matches.
type TaskCount struct {
	Total int `json:"total"`
}

// Delegation says who gets a task.
type Delegation struct {
	AssigneeAgentID string `json:"assigneeAgentId"`
}

func (a *api) taskRoutes() {
	s := a.Store
	handle(a, route{"GET /companies/{id}/tasks", "list-companies-tasks", "List a company's tasks", readersAndRuns, 0},
		func(ctx context.Context, in *taskQuery) (model.List[model.Task], error) {
			by := in.filter()
			by.NewestFirst = in.Order == "newest"
			return s.Tasks(ctx, target(ctx), by, in.page())
		})
	handle(a, route{"GET /companies/{id}/task-count", "count-companies-tasks", "Count the tasks that a list with the same filters has", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			TaskFilter
		}) (TaskCount, error) {
			total, err := s.CountTasks(ctx, target(ctx), in.filter())
			return TaskCount{total}, err
		})
	tasks := kind[model.Task, model.TaskFields]{"task", "tasks", s.Task, s.UpdateTask, s.RemoveTask, onlyAdminsSet("a command", taskCommands)}
	handle(a, route{"POST /companies/{id}/tasks", "create-task", "Add one task, or with the address of a GitHub issue for its title, that issue's", writersAndRuns, http.StatusCreated},
		func(ctx context.Context, in *editOf[model.TaskFields]) (model.Task, error) {
			if callerOf(ctx).Run != nil {
				// The store holds a run to its own autonomy.
				return s.CreateTask(ctx, target(ctx), in.Body.apply)
			}
			return a.GitHub.CreateTask(ctx, target(ctx), tasks.edit(ctx, in))
		})
	handle(a, route{"POST /tasks/{id}/delegate", "delegate-task", "Give a task that has not begun to an agent", writersAndRuns, 0},
		func(ctx context.Context, in *bodyOf[Delegation]) (model.Task, error) {
			return s.Delegate(ctx, target(ctx), in.Body.AssigneeAgentID)
		})
	tasks.itemRoutes(a)

	handle(a, route{"POST /tasks/{id}/stop", "stop-task", "Stop all that is under way or queued on a task, and wait until its processes are gone", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Task, error) { return a.Stop(ctx, target(ctx)) })
	handle(a, route{"POST /tasks/{id}/resume", "resume-task", "Let a blocked task start again", writers, 0},
		func(ctx context.Context, in *optionalBody[model.Resumption]) (model.Task, error) {
			return s.Resume(ctx, target(ctx), in.body())
		})

	starter := &quickstart.Starter{Store: s, CLIs: a.CLIs, CreateTask: a.GitHub.CreateTask}
	handle(a, route{"POST /quick-tasks", "create-quick-task", "Start a task in a folder, making the company, workspace and agent that are missing", writers, http.StatusCreated},
		func(ctx context.Context, in *struct{ Body quickstart.Request }) (quickstart.Result, error) {
			if err := tasks.restrict(ctx, func(task *model.TaskFields) error { task.Criteria = in.Body.Criteria; return nil })(&model.TaskFields{}); err != nil {
				return quickstart.Result{}, err
			}
			return starter.Start(ctx, in.Body)
		})

	comments := kind[model.Comment, model.CommentFields]{"comment", "comments", s.Comment, s.UpdateComment, s.RemoveComment, nil}
	listRoute(a, "/tasks/{id}/comments", "List a task's comments, oldest first", s.Comments)
	comments.createRoute(a, "tasks", writersAndRuns, s.CreateComment)
	comments.itemRoutes(a)
	listRoute(a, "/tasks/{id}/sessions", "List a task's sessions, newest first", s.Sessions)
}
