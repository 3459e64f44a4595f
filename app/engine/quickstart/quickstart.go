// Package quickstart turns a sentence and a folder into a task that starts: it uses
// the company, workspace and agent that fit, and makes those that are missing.
// The page's first start (company.go) always makes all three, with what defaults.go finds in the folder.
package quickstart

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/model"
)

// Request says what to do and where. Its other fields narrow the choice.
type Request struct {
	Prompt      string              `json:"prompt" text:"document" doc:"Its first line becomes the title."`
	Folder      string              `json:"folder" text:"line" doc:"The absolute path of the folder to work in."`
	CompanyID   string              `json:"companyId,omitempty" doc:"By default the one that has the folder as a workspace, else the first that is active, else a new one."`
	AgentID     string              `json:"agentId,omitempty"`
	ConnectorID string              `json:"connectorId,omitempty"`
	Model       string              `json:"model,omitempty"`
	Autonomy    connectors.Autonomy `json:"autonomy,omitempty" doc:"Picks or hires an agent with this autonomy. No agent is changed."`

	ReviewerAgentID string            `json:"reviewerAgentId,omitempty" doc:"The task's reviewer. It does the work too only if agentId says so."`
	Criteria        []model.Criterion `json:"criteria,omitempty" maxItems:"100" doc:"The task's criteria."`
}

// Result is the task with what it was given.
type Result struct {
	Company   model.Company   `json:"company"`
	Workspace model.Workspace `json:"workspace"`
	Agent     model.Agent     `json:"agent"`
	Task      model.Task      `json:"task"`
	Created   []string        `json:"created" doc:"Which of company, workspace and agent are new."`
}

// Starter serves one request at a time, so that two cannot both make a company.
type Starter struct {
	// CreateTask stores the task.
	CreateTask func(ctx context.Context, companyID string, edit model.Edit[model.TaskFields]) (model.Task, error)
	Store      *db.Store
	CLIs       *clis.Registry
	// Folders and Importer are needed only for a new company.
	Folders  *folders.Manager
	Importer *importer.Store
	mu       sync.Mutex
}

const firstCompany = "My Company"

// Start stores the task. If no agent can take it, nothing is stored.
func (s *Starter) Start(ctx context.Context, req Request) (Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result := Result{Created: []string{}}
	title, description := split(req.Prompt)
	if title == "" {
		return result, model.FieldErrorf("prompt", "is empty. Say what the agent should do.")
	}
	folder, err := s.Store.ResolveFolder(req.Folder)
	if err != nil {
		return result, model.ErrorAt("folder", "", err)
	}
	if err := s.findPlace(ctx, req, folder, &result); err != nil {
		return result, err
	}
	hire, err := s.findAgent(ctx, req, &result)
	if err != nil {
		return result, err
	}
	if err := s.makeMissing(db.WithIdempotency(ctx, nil), req, hire, &result); err != nil {
		return result, err
	}
	result.Task, err = s.CreateTask(ctx, result.Company.ID, func(task *model.TaskFields) error {
		task.Title, task.Description, task.WorkspaceID, task.AssigneeAgentID = title, description, &result.Workspace.ID, &result.Agent.ID
		task.Criteria = req.Criteria
		if req.ReviewerAgentID != "" {
			task.ReviewerAgentID = &req.ReviewerAgentID
		}
		return nil
	})
	return result, err
}

// split makes a title of a prompt's first line. The description has the whole
// prompt unless the title does.
func split(prompt string) (title, description string) {
	const most = 120
	prompt = strings.TrimSpace(strings.TrimPrefix(prompt, "\ufeff"))
	first, _, _ := strings.Cut(prompt, "\n")
	title = strings.Join(strings.FieldsFunc(first, func(r rune) bool { return r <= ' ' || (r >= 0x7f && r < 0xa0) }), " ")
	if letters := []rune(title); len(letters) > most {
		title = string(letters[:most]) + "…"
	}
	if title == prompt {
		return title, ""
	}
	return title, prompt
}

// findPlace finds the company and its workspace on the folder, where they exist.
func (s *Starter) findPlace(ctx context.Context, req Request, folder string, result *Result) error {
	if named := cmp.Or(req.AgentID, req.ReviewerAgentID); named != "" && req.CompanyID == "" {
		agent, err := s.Store.Agent(ctx, named)
		if err != nil {
			return err
		}
		req.CompanyID = agent.CompanyID
	}
	companies, err := model.All(func(page model.Page) (model.List[model.Company], error) { return s.Store.Companies(ctx, page) })
	if err != nil {
		return err
	}
	companies = slices.DeleteFunc(companies, func(c model.Company) bool {
		return c.ID != req.CompanyID && (req.CompanyID != "" || c.Status == model.CompanyArchived)
	})
	if req.CompanyID != "" && len(companies) == 0 {
		return model.Errorf(model.Invalid, "companyId: there is no company %q.", req.CompanyID)
	}
	for _, company := range slices.Backward(companies) {
		workspaces, err := model.All(func(page model.Page) (model.List[model.Workspace], error) {
			return s.Store.Workspaces(ctx, company.ID, page)
		})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(workspaces, func(w model.Workspace) bool { return w.RealPath == folder }); i >= 0 {
			result.Company, result.Workspace = company, workspaces[i]
		} else if result.Workspace.ID == "" && (company.Status == model.CompanyActive || result.Company.Status != model.CompanyActive) {
			result.Company = company
		}
	}
	if company := result.Company; company.ID != "" && company.Status != model.CompanyActive {
		return model.Errorf(model.Conflict, "Company %s is %s, so it starts no run. Set it to active, or name another company.", company.Name, company.Status)
	}
	return nil
}

func (s *Starter) makeMissing(ctx context.Context, req Request, hire model.Edit[model.AgentFields], result *Result) (err error) {
	if result.Company.ID == "" {
		result.Created = append(result.Created, "company")
		result.Company, err = s.Store.CreateCompany(ctx, func(c *model.CompanyFields) error { c.Name = firstCompany; return nil })
		if err != nil {
			return err
		}
	}
	if hire != nil {
		result.Created = append(result.Created, "agent")
		result.Agent, err = s.Store.CreateAgent(ctx, result.Company.ID, hire)
		if err != nil {
			return err
		}
	}
	if result.Workspace.ID == "" {
		result.Created = append(result.Created, "workspace")
		result.Workspace, err = s.Store.CreateWorkspace(ctx, result.Company.ID, func(w *model.WorkspaceFields) error { w.LocalPath = req.Folder; return nil })
		if err != nil {
			return err
		}
	}
	return nil
}
