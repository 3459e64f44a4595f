package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors"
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

// permitSource reads what the person has decided for a run, and written to it.
func (e *Engine) permitSource(run model.Run, handle *worker.Handle) worker.PermitSource {
	steerer := &steerer{Engine: e, run: run, handle: handle, copied: map[string]connectors.Attachment{}}
	// Like the rest of a worker's budget, a share is only for a run that begins with a limit.
	limited := run.Kind != model.RunOfCommand
	return func(ctx context.Context) (worker.Permits, <-chan struct{}, error) {
		changed := e.Store.StateChanged()
		stored, err := e.Store.Permits(ctx, run)
		if err != nil {
			return worker.Permits{}, nil, err
		}
		permits := permitsOf(stored)
		if limited {
			share, err := e.Store.Share(ctx, run)
			if err != nil {
				return worker.Permits{}, nil, err
			}
			permits.Share = worker.Share{Tokens: share.Tokens, USD: share.USD}
			limited = permits.Share != worker.Share{}
		}
		permits.Steering, err = steerer.steering(ctx)
		return permits, changed, err
	}
}

func permitsOf(stored model.Permits) worker.Permits {
	permits := worker.Permits{Concluded: stored.Concluded, Hosts: stored.Hosts}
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
