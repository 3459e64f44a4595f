package api

import (
	"context"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

type taskFileUpload struct {
	Ref
	DryRun     bool            `query:"dryRun" doc:"Only say what would happen."`
	Format     taskfile.Format `query:"format" doc:"By default it is found from the content."`
	Columns    []string        `query:"column,explode" maxItems:"500" doc:"COLUMN=FIELD, such as Headline=title."`
	Statuses   []string        `query:"status,explode" maxItems:"500" doc:"VALUE=STATUS, such as QA=in_review."`
	Priorities []string        `query:"priority,explode" maxItems:"500" doc:"VALUE=PRIORITY, such as 1=urgent."`
	Agents     []string        `query:"assignee,explode" maxItems:"500" doc:"NAME=AGENT, with an agent's name or id, or nothing for none. It also holds for reviewers."`
}

type taskFileQuery struct {
	Ref
	Format taskfile.Format    `query:"format" enum:"csv,json" default:"csv"`
	Status []model.TaskStatus `query:"status" doc:"Only tasks with any of these, separated by commas."`
}

func (a *api) taskFileRoutes() {
	const path = "/companies/{id}/task-file"
	handleUpload(a, route{"POST " + path, "import-tasks", "Add the tasks of a CSV, JSON or markdown file of at most 25 MB, whose bytes are the body", writers, 0}, a.importTasks)
	handleDownload(a, route{"GET " + path, "export-tasks", "Download a company's tasks as CSV or JSON", readers, 0}, []string{"text/csv", "application/json"},
		func(ctx context.Context, in *taskFileQuery) (*download, error) {
			content, err := taskfile.Export(ctx, a.Importer, target(ctx), in.Format, in.Status)
			media := map[taskfile.Format]string{taskfile.CSV: "text/csv; charset=utf-8", taskfile.JSON: "application/json"}[in.Format]
			return &download{media, `attachment; filename="tasks.` + string(in.Format) + `"`, "sandbox", len(content), content}, err
		})
}

func (a *api) importTasks(ctx context.Context, in *taskFileUpload, file sentFile) (none taskfile.Report, err error) {
	content, err := file.read(taskfile.MaxBytes, taskfile.CheckSize)
	if err != nil {
		return none, err
	}
	act := taskfile.Import
	if in.DryRun {
		act = taskfile.Preview
	}
	return act(ctx, a.Importer, target(ctx), content, taskfile.Options{
		Format: in.Format, Columns: in.Columns, Statuses: in.Statuses, Priorities: in.Priorities, Agents: in.Agents,
		MayRunCommands: callerOf(ctx).Has(model.ScopeAdmin),
	})
}
