package quickstart

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// CompanyRequest is a first start. All but its folder has a default.
type CompanyRequest struct {
	LocalPath    string              `json:"localPath" text:"line" doc:"The folder to work in."`
	Prompt       string              `json:"prompt,omitempty" text:"document" doc:"The first task. Its first line becomes the title."`
	Name         string              `json:"name,omitempty" doc:"By default the folder's."`
	ConnectorID  string              `json:"connectorId,omitempty" doc:"By default the first CLI that is ready. With a prompt, it has to be ready."`
	Command      []string            `json:"command,omitempty" text:"prose" doc:"For a process or ACP agent."`
	Autonomy     connectors.Autonomy `json:"autonomy,omitempty" doc:"By default sandboxed, or ask on a computer that has no sandbox."`
	SetupCommand string              `json:"setupCommand,omitempty" text:"own" doc:"The one that GET /folder-defaults proposes comes with its setupInputs."`
	CheckCommand string              `json:"checkCommand,omitempty" text:"own" doc:"None runs that is not given here. GET /folder-defaults proposes one."`
}

// CompanyResult is the new company with its first task.
type CompanyResult struct {
	Company model.Company `json:"company"`
	Task    *model.Task   `json:"task,omitempty" doc:"Left out without a prompt."`
}

// StartCompany stores a company with its workspace, its agent and its first task: all of them, or nothing.
func (s *Starter) StartCompany(ctx context.Context, req CompanyRequest) (CompanyResult, error) {
	folder, err := s.Defaults(ctx, req.LocalPath)
	if err != nil {
		return CompanyResult{}, err
	}
	title, description := split(req.Prompt)
	hire, err := s.firstAgent(ctx, req, title != "")
	if err != nil {
		return CompanyResult{}, err
	}
	company, err := s.Importer.CreateCompanyFromTemplate(ctx, model.CompanyTemplate{
		Company: func(c *model.CompanyFields) error { c.Name = cmp.Or(req.Name, folder.Name); return nil },
		Workspace: func(w *model.WorkspaceFields) error {
			w.LocalPath, w.IsPrimary, w.Isolation = folder.Path, true, folder.Isolation
			w.SetupCommand, w.CheckCommand = req.SetupCommand, req.CheckCommand
			if req.SetupCommand == folder.SetupCommand {
				w.SetupInputs = folder.SetupInputs
			}
			return nil
		},
		Agents: []model.TemplateAgent{{Agent: func(a *model.AgentFields) error {
			a.Command, a.AutoResume = req.Command, true
			return hire(a)
		}}},
	})
	if err != nil || title == "" {
		return CompanyResult{Company: company}, err
	}
	// The key of a repeated request has found the company. A client that hangs up must not leave half of it.
	ctx = context.WithoutCancel(db.WithIdempotency(ctx, nil))
	task, err := s.firstTask(ctx, company.ID, title, description)
	if err != nil {
		return CompanyResult{}, errors.Join(err, s.Store.RemoveCompany(ctx, company.ID))
	}
	return CompanyResult{Company: company, Task: &task}, nil
}

// firstAgent returns the fields of the company's agent. One that has no task yet may be on a CLI that is not ready.
func (s *Starter) firstAgent(ctx context.Context, req CompanyRequest, hasTask bool) (model.Edit[model.AgentFields], error) {
	choice := Request{ConnectorID: req.ConnectorID, Autonomy: req.Autonomy}
	if len(req.Command) > 0 {
		choice.ConnectorID = cmp.Or(req.ConnectorID, process.Kind)
	}
	probe := prober{registry: s.CLIs}
	hire, err := s.hire(ctx, choice, nil, &probe)
	if hire != nil || err != nil {
		return hire, err
	}
	connector, err := s.Store.Connector(ctx, cmp.Or(choice.ConnectorID, model.DefaultConnector))
	if err != nil {
		return nil, err
	}
	if hasTask && !connector.TakesCommand() {
		return nil, probe.refusal()
	}
	return engineerOn(connector, choice, nil), nil
}

// firstTask gives the company's only agent a task, unless an earlier try of the same request has.
func (s *Starter) firstTask(ctx context.Context, companyID, title, description string) (model.Task, error) {
	tasks, err := s.Store.Tasks(ctx, companyID, model.TaskFilter{}, model.Page{Limit: 1})
	if err != nil {
		return model.Task{}, err
	}
	if len(tasks.Items) > 0 {
		return tasks.Items[0], nil
	}
	staff, err := s.Store.Agents(ctx, companyID, model.Page{Limit: 1})
	if err != nil {
		return model.Task{}, err
	}
	if len(staff.Items) == 0 {
		return model.Task{}, model.Errorf(model.NotFound, "The company that this request made has been removed, or has lost its agent.")
	}
	return s.CreateTask(ctx, companyID, func(task *model.TaskFields) error {
		task.Title, task.Description, task.AssigneeAgentID = title, description, &staff.Items[0].ID
		return nil
	})
}
