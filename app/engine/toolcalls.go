package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
)

// allowCalls gives a run what the person has decided so far, and its time to wait for more.
func (s *supervisor) allowCalls(ctx context.Context, _ model.Assignment, spec *worker.Spec) error {
	permits, err := s.Store.Permits(ctx, s.run)
	spec.Permits = permitsOf(permits)
	spec.Request.Prompt += sessions.LateAnswers(permits.Answers)
	spec.Limits.Approval = s.Settings.Get().ApprovalWait
	if s.run.Deadline != nil {
		spec.Limits.Deadline = time.Until(s.run.Deadline.Time())
	}
	return err
}

// relayAnswers keeps a worker's permits current, until ctx ends. It starts from
// what is stored, so an answer from before the run was adopted arrives too.
func (e *Engine) relayAnswers(ctx context.Context, run model.Run, handle *worker.Handle, tick time.Duration) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for ctx.Err() == nil {
		changed, polled := e.Store.StateChanged(), handle.Polled()
		e.persist(ctx, "answering the calls of run "+run.ID, func() error {
			stored, err := e.Store.Permits(ctx, run)
			if err != nil || ctx.Err() != nil {
				return err
			}
			permits := permitsOf(stored)
			permits.Polled = polled
			return handle.Permit(permits)
		})
		for due := false; !due; {
			select {
			case <-changed:
				due = true
			case <-ticker.C:
				due = handle.Polled() != polled
			case <-ctx.Done():
				return
			}
		}
	}
}

func permitsOf(stored model.Permits) worker.Permits {
	permits := worker.Permits{Concluded: stored.Concluded}
	for _, rule := range stored.Rules {
		permits.Rules = append(permits.Rules, worker.Rule{Tool: rule.Tool, Target: rule.Target})
	}
	for _, a := range stored.Answers {
		switch {
		case !a.Late:
			permits.Answers = append(permits.Answers, worker.Answer{Number: a.Number, Allowed: a.Allowed, Reason: a.Reason})
		case a.Allowed:
			permits.Grants = append(permits.Grants, worker.Grant{ID: a.ID, Rule: worker.Rule{Tool: a.Tool, Target: a.Target}})
		}
	}
	return permits
}
