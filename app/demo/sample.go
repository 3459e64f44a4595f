// Package demo is a sample company whose scripted agents do real work in a git
// repository, and the story of a crash in it. It needs only git, and works
// through the API of any app.
package demo

import (
	"context"
	"os/exec"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// Sample is the sample company in an app.
type Sample struct {
	Company   model.Company
	Workspace model.Workspace
	// Pages is the task that is interrupted. Spelling waits for its folder, and
	// Check for both to be done.
	Pages, Spelling, Check model.Task

	api *client.Client
}

type fields = map[string]any

// SetUp makes the sample repository in folder, which must not exist, and its
// company in an app. The agents are executable's Subcommand. The tasks are in
// the backlog, so nothing runs before Play.
func SetUp(ctx context.Context, api *client.Client, folder, executable string) (*Sample, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, model.Errorf(model.Conflict, "The demo needs git, which is not on PATH. Install it, and try again.")
	}
	err := shop(folder).create(ctx)
	if err != nil {
		return nil, err
	}
	s := &Sample{api: api}
	s.Company, err = client.Post[model.Company](ctx, api, "/companies", fields{
		"name": "Demo Tea Shop", "description": "A sample company. Its agents are scripts, and call no model.", "mission": "Publish the menu.",
	})
	if err != nil {
		return nil, err
	}
	s.Workspace, err = client.Post[model.Workspace](ctx, api, s.path("workspaces"), fields{"localPath": folder, "isPrimary": true})
	if err != nil {
		return nil, err
	}
	s.Pages, err = s.plan(ctx, executable, writer, "Write a page for each tea")
	if err != nil {
		return nil, err
	}
	s.Spelling, err = s.plan(ctx, executable, editor, "Correct the spelling of the front page")
	if err != nil {
		return nil, err
	}
	s.Check, err = s.plan(ctx, executable, checker, "Check the menu", s.Pages.ID, s.Spelling.ID)
	return s, err
}

func (s *Sample) path(list string) string { return "/companies/" + s.Company.ID + "/" + list }

// plan hires the agent for a part, and gives it a task.
func (s *Sample) plan(ctx context.Context, executable, part, title string, blockers ...string) (model.Task, error) {
	agent, err := client.Post[model.Agent](ctx, s.api, s.path("agents"), fields{
		"name": nameOf(part), "title": "A script that calls no model", "command": []string{executable, Subcommand, part},
	})
	if err != nil {
		return model.Task{}, err
	}
	return client.Post[model.Task](ctx, s.api, s.path("tasks"), fields{
		"title": title, "assigneeAgentId": agent.ID, "status": model.TaskBacklog, "blockerIds": append([]string{}, blockers...),
	})
}

// Stop pauses the company, and returns when none of its runs has a process left.
func (s *Sample) Stop(ctx context.Context) error {
	if _, err := client.Patch[model.Company](ctx, s.api, "/companies/"+s.Company.ID, fields{"status": model.CompanyPaused}); err != nil {
		return err
	}
	return s.api.Until(ctx, func() (bool, error) {
		runs, err := client.List[model.Run](ctx, s.api, s.path("runs"))
		for _, run := range runs {
			if run.Live() {
				_, err := client.Post[model.Task](ctx, s.api, "/tasks/"+run.TaskID+"/stop", nil)
				return false, err
			}
		}
		return true, err
	})
}
