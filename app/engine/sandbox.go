package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/app/engine/confine"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
	"github.com/agentco/agentco/worker/sandbox"
)

// SandboxStatus says whether this computer can start a sandbox.
type SandboxStatus struct {
	Available bool     `json:"available"`
	Detail    string   `json:"detail" doc:"Why it cannot, and what to install."`
	Hosts     []string `json:"hosts" doc:"The package registries that every sandbox can reach."`
}

// sandboxTool remembers the program with which a sandbox has started. A failure is never remembered.
type sandboxTool struct {
	mu   sync.Mutex
	path string
}

// findSandbox returns the Tool of a plan. It starts a sandbox to find out, unless one has started before and afresh is unset.
func (e *Engine) findSandbox(ctx context.Context, afresh bool) (tool string, err error) {
	e.sandbox.mu.Lock()
	defer e.sandbox.mu.Unlock()
	if _, err := os.Stat(e.sandbox.path); err == nil && !afresh {
		return e.sandbox.path, nil
	}
	executable, err := filepath.EvalSymlinks(e.Executable)
	if err != nil {
		return "", err
	}
	e.sandbox.path, err = sandbox.Check(context.WithoutCancel(ctx), e.CLIs.Find, executable)
	return e.sandbox.path, err
}

// Sandbox says whether a sandbox can start.
func (e *Engine) Sandbox(ctx context.Context) SandboxStatus {
	status := SandboxStatus{Available: true, Hosts: confine.Registries}
	if _, err := e.findSandbox(ctx, false); err != nil {
		status.Available, status.Detail = false, folders.Sentence("No sandbox can start on this computer", err)
	}
	return status
}

func (e *Engine) checkSandbox(ctx context.Context, report *Report) {
	tool, err := e.findSandbox(ctx, true)
	if err != nil {
		report.add("sandbox", Warn, "%s Until then no sandboxed run starts, and new agents ask before each command.", folders.Sentence("No sandbox can start", err))
		return
	}
	report.add("sandbox", Pass, "A sandbox starts, with %s.", tool)
}

// sandboxFor returns the Tool of a run's sandbox, or "" if the run gets none.
func (s *supervisor) sandboxFor(ctx context.Context, a model.Assignment) (tool string, err error) {
	if a.Confinement == model.Unconfined {
		return "", nil
	}
	tool, err = s.findSandbox(ctx, false)
	if err != nil && a.Confinement == model.Confined {
		cause := folders.Sentence(cmp.Or(s.run.TaskKey, s.run.AgentName)+" needs a sandbox, and none can start", err)
		return "", &refusalError{model.ReasonStartFailed, cause, "Fix that or change the agent's permissions"}
	}
	return tool, nil
}

// confine puts a sandbox round a job that is otherwise whole.
func (s *supervisor) confine(ctx context.Context, a model.Assignment, tool string, spec *worker.Spec) error {
	run, request := s.run, &spec.Request
	writable := a.MayWrite()
	if err := confine.CheckFolder(run.Folder, request.Program); err != nil {
		return &refusalError{model.ReasonStartFailed, err.Error(), "Change the workspace's path"}
	}
	view, err := s.Folders.Guard(ctx, run, a, writable, confine.Homes(request.Program))
	if err != nil {
		return err
	}
	plan := confine.Request{
		Program: request.Program, Dir: run.Folder, View: view, Writable: writable, SetsUp: run.Step == model.StepSetup, Allowed: model.OrZero(a.Workspace).Sandbox,
		Owner: cmp.Or(model.OrZero(a.Workspace).ID, a.Agent.ID, run.CompanyID), Data: string(s.Home), Tool: tool, Executable: s.Executable, Port: spec.Port,
		Project: model.OrZero(a.Workspace).RealPath,
	}
	for _, holder := range []model.Holder{{ConnectorID: a.Connector.ID}, {AgentID: model.OrZero(run.AgentID)}} {
		bound, err := s.CLIs.Bound(ctx, holder)
		if err != nil {
			return err
		}
		plan.Bound = slices.AppendSeq(plan.Bound, maps.Keys(bound))
	}
	if run.AgentID != nil {
		plan.AppURL, plan.Args = s.URL, request.Args
		plan.Needs, err = needsOf(a.Connector.Kind, *request)
		if err != nil {
			return err
		}
		request.Prompt += sessions.SandboxOfRun(a, view.Protected, view.Around, plan.Needs.Advice)
	}
	made, env, err := confine.Plan(plan)
	if err != nil {
		return err
	}
	spec.Sandbox, request.Confined, request.Program.Env = &made, true, env
	permits, err := s.Store.Permits(ctx, run)
	spec.Permits.Hosts = permits.Hosts
	return err
}

// needsOf returns what the CLI of a connector needs in a sandbox. An ACP agent's program may be one of those CLIs.
func needsOf(kind string, request connectors.Request) (connectors.Needs, error) {
	for _, connector := range catalog.All() {
		about := connector.Describe()
		isSame := about.Kind == kind || (kind == acp.Kind && about.Executable == strings.TrimSuffix(filepath.Base(request.Program.Path), ".exe"))
		if confinable, ok := connector.(connectors.Confinable); ok && isSame {
			needs, err := confinable.Needs(request)
			if err != nil {
				return needs, fmt.Errorf("%s cannot be put in a sandbox: %w", about.Name, err)
			}
			return needs, nil
		}
	}
	return connectors.Needs{}, nil
}
