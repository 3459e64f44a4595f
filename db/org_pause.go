package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

const tasksOfAgent = "? IN (r.assignee_agent_id, r.reviewer_agent_id)"

// ControlAgent pauses, stops, resumes or terminates an agent.
func (s *Store) ControlAgent(ctx context.Context, id string, control model.Control) error {
	return s.Write(ctx, func(t *Tx) error {
		a, err := Agents.Get(t, id)
		if err != nil {
			return err
		}
		if a.Status == model.AgentTerminated && (control == model.Pause || control == model.Stop) {
			return model.Errorf(model.Conflict, "%s is terminated, and takes no work. Resume it to bring it back.", a.Name)
		}
		status := map[model.Control]model.AgentStatus{model.Pause: model.AgentPaused, model.Stop: model.AgentPaused, model.Resume: model.AgentIdle, model.Terminate: model.AgentTerminated}[control]
		if _, err := t.SaveAgent(a, func(f *model.AgentFields) error { f.Status = status; return nil }); err != nil {
			return err
		}
		return t.controlRuns(control, a.Name, "r.agent_id = ?", tasksOfAgent, id)
	})
}

// ControlCompany does the same to a company, which Terminate archives.
func (s *Store) ControlCompany(ctx context.Context, id string, control model.Control) error {
	return s.Write(ctx, func(t *Tx) error {
		c, err := Companies.Get(t, id)
		if err != nil {
			return err
		}
		return t.controlCompany(c, control)
	})
}

func (t *Tx) controlCompany(c model.Company, control model.Control) error {
	status := map[model.Control]model.CompanyStatus{model.Pause: model.CompanyPaused, model.Stop: model.CompanyPaused, model.Resume: model.CompanyActive, model.Terminate: model.CompanyArchived}[control]
	if c.Status != status && (c.Status != model.CompanyArchived || control == model.Resume) {
		if _, err := t.SaveCompany(c, func(f *model.CompanyFields) error { f.Status = status; return nil }); err != nil {
			return err
		}
	}
	if control == model.Terminate {
		control = model.Stop
	}
	return t.controlRuns(control, c.Name, "r.company_id = ?", "r.company_id = ?", c.ID)
}

// StopAll pauses every company and stops every run, in one transaction.
func (s *Store) StopAll(ctx context.Context) error {
	return s.Write(ctx, func(t *Tx) error {
		found, err := Companies.Where(t, "true")
		if err != nil {
			return err
		}
		for _, company := range found {
			if err := t.controlCompany(company, model.Stop); err != nil {
				return err
			}
		}
		return nil
	})
}

// controlRuns stops the runs of an agent or a company, or resumes its tasks. Each condition takes its id.
func (t *Tx) controlRuns(control model.Control, name, itsRuns, itsTasks, id string) error {
	if control == model.Resume {
		return t.resumeStopped(itsTasks, id)
	}
	if control != model.Stop {
		return nil
	}
	live, err := Runs.Where(t, "r.ended_at IS NULL AND r.stop_request IS NULL AND "+itsRuns, id)
	if err != nil {
		return err
	}
	for _, run := range live {
		why := "It was stopped with " + name + ", and goes on when you resume " + name + "."
		if run.Step == model.StepReply {
			err = t.wakeAgain(run)
		} else {
			err = t.Exec("UPDATE tasks SET stopped = ? WHERE id = ?", model.StoppedWithAll, run.TaskID)
		}
		if err != nil {
			return err
		}
		if err := t.stopRun(run, model.ReasonStopRequested, why); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) resumeStopped(condition, id string) error {
	stopped, err := Tasks.Where(t, "r.stopped = '"+model.StoppedWithAll+"' AND "+condition, id)
	if err != nil {
		return err
	}
	for _, task := range stopped {
		if err := t.Exec("UPDATE tasks SET stopped = '' WHERE id = ?", task.ID); err != nil {
			return err
		}
		if err := t.resumeIfCutShort(task); err != nil {
			return err
		}
	}
	return nil
}

// resumeIfCutShort resumes a task that was cut short, if it still is and can be. Submitted work is not done again.
func (t *Tx) resumeIfCutShort(task model.Task) error {
	last, err := Operations.Find(t, "r.task_id = ? AND r.stage <> 'queued' ORDER BY r.seq DESC", task.ID)
	if err != nil || last == nil {
		return err
	}
	unfinished, err := t.leftUnfinished(*last, task)
	if err != nil {
		return err
	}
	cutShort := unfinished || task.Status == model.TaskBlocked || last.Status == model.OperationStopping
	if !cutShort {
		return nil
	}
	err = t.resumeTask(task, task.AssigneeAgentID)
	if model.CodeOf(err) == model.Conflict {
		return nil
	}
	return err
}

// StopRun stops one run: a reply by itself, and any other with its operation.
func (s *Store) StopRun(ctx context.Context, id string) error {
	return s.Write(ctx, func(t *Tx) error {
		run, err := Runs.Get(t, id)
		if err != nil || !run.Live() {
			return err
		}
		why := stoppedOnRequest(run.TaskKey)
		if run.Step == model.StepReply {
			why = stoppedReply(run)
		}
		return t.stopRun(run, model.ReasonStopRequested, why)
	})
}

func stoppedReply(run model.Run) string { return run.AgentName + "'s reply was stopped." }
