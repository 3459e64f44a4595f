package db

import "context"

// RequestStop asks for a task's live run to be stopped, and returns that run's
// id. The engine does the rest, after a restart too. A task that only waits to
// start is blocked instead; any other is left as it is.
func (s *Store) RequestStop(ctx context.Context, taskID string) (runID string, err error) {
	return writing(ctx, s, func(t *tx) (string, error) {
		task, err := tasks.get(t, taskID)
		if err != nil {
			return "", err
		}
		runID := orZero(task.CheckoutRunID)
		if runID != "" {
			err = t.requestStop(runID, "The run was stopped on request. Resume "+task.Key+" to carry on.")
		}
		if err == nil && task.Status == TaskTodo {
			err = t.moveTask(task, TaskBlocked, "It was stopped while it waited to start. Resume "+task.Key+" to start it.", nil, columns{})
		}
		return runID, err
	})
}

// requestStop raises the epoch of a run's operation, so that nothing which the
// run reports from now on decides its outcome.
func (t *tx) requestStop(runID, why string) error {
	run, err := runs.get(t, runID)
	if err != nil || run.StopRequest != nil {
		return err
	}
	if err := runs.update(t, runID, columns{"stop_request": why}); err != nil {
		return err
	}
	return t.moveOperation(run, OperationStopping, columns{"epoch": run.Epoch + 1})
}

// Resume lets a task start again, with another agent if agentID is not empty.
// Resuming a task that is already on its way changes nothing, except that a
// rate limit for which it waits is tried again.
func (s *Store) Resume(ctx context.Context, taskID, agentID string) (Task, error) {
	return writing(ctx, s, func(t *tx) (Task, error) {
		task, err := tasks.get(t, taskID)
		if err != nil {
			return task, err
		}
		assignee := task.AssigneeAgentID
		if agentID != "" {
			assignee = &agentID
		}
		reassigned := orZero(assignee) != orZero(task.AssigneeAgentID)
		if err := agents.checkRef(t, "assigneeAgentId", &assignee, task.CompanyID); err != nil {
			return task, err
		}
		switch {
		case task.Status == TaskDone || task.Status == TaskCancelled:
			err = Errorf(Conflict, "%s is %s. To reopen it, set its status to todo.", task.Key, task.Status)
		case assignee == nil:
			err = Errorf(Conflict, "%s has no assignee. Name the agent that should resume it.", task.Key)
		case task.Status == TaskInProgress:
			err = t.refuseResumeOfLive(task, reassigned)
		case task.Status != TaskTodo || reassigned:
			err = t.requeueTask(task, *assignee)
		case task.WaitsFor == WaitRateLimit:
			err = t.unpauseConnectorOf(*assignee)
		}
		if err != nil {
			return task, err
		}
		return tasks.get(t, task.ID)
	})
}

func (t *tx) refuseResumeOfLive(task Task, reassigned bool) error {
	if reassigned {
		return Errorf(Busy, "%s is being worked on. Stop it before you reassign it.", task.Key)
	}
	return t.refuseIfAny(Busy, liveTaskKeys+"r.stop_request IS NOT NULL AND r.task_id = ?", task.ID,
		"%s is still stopping. Resume it once it has stopped.")
}

func (t *tx) requeueTask(task Task, agentID string) error {
	values := columns{"assignee_agent_id": agentID, "auto_resumes": 0}
	if agentID != orZero(task.AssigneeAgentID) {
		if err := t.keepFolder(task, values); err != nil {
			return err
		}
	}
	return t.moveTask(task, TaskTodo, "", nil, values)
}

func (t *tx) unpauseConnectorOf(agentID string) error {
	id, err := scalar[string](t, `UPDATE connectors SET paused_until = NULL
		WHERE id = (SELECT connector_id FROM agents WHERE id = ?) RETURNING id`, agentID)
	if err != nil {
		return err
	}
	return t.announce("connector", id, "updated", "The rate limit of "+id+" is tried again", Event{})
}
