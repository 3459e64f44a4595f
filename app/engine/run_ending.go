package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// explain decides how a run ended. What the worker recorded counts first.
func (s *supervisor) explain(ctx context.Context, run model.Run, end worker.End, seen attempt) (model.Ending, error) {
	outcome := end.Outcome
	switch {
	case seen.refusal != nil:
		return *seen.refusal, nil
	case outcome != nil:
	case run.FromElsewhere:
		outcome = &worker.Outcome{Reason: worker.ProcessLost, Message: "it was at work in another data folder"}
	case run.JournalOffset == 0:
		outcome = &worker.Outcome{Reason: worker.StartFailed, Message: "its process " + cmp.Or(prefixed("said: ", end.Log), "did not come up")}
	case seen.frozen:
		outcome = &worker.Outcome{Reason: worker.Reason(model.ReasonLeaseLost), Message: (time.Duration(run.LeaseTTLMs) * time.Millisecond).String()}
	default:
		outcome = &worker.Outcome{Reason: worker.ProcessLost, Message: "its process is gone" + prefixed(", and last said: ", end.Log)}
	}
	ending := model.Ending{Reason: model.Reason(outcome.Reason), ExitCode: outcome.ExitCode, ResetAt: outcome.ResetAt, Refused: outcome.Refused}
	if ending.Reason == "" {
		return ending, nil
	}
	if ending.Reason == model.ReasonTimeLimit && run.Deadline != nil && time.Now().After(run.Deadline.Time()) {
		return model.Ending{Reason: model.ReasonDeadline}, nil
	}
	connector, err := s.Store.Connector(ctx, run.ConnectorID)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return ending, err
	}
	if ending.Reason == model.ReasonSessionLost {
		// Only a session that was resumed can be lost. Otherwise fresh starts would never end.
		sessions, err := s.Store.Sessions(ctx, run.TaskID, model.Page{Limit: 1})
		if err != nil {
			return ending, err
		}
		if run.SessionID == nil || sessions.Items[0].RunCount == 0 {
			ending.Reason = model.ReasonAgentError
		}
	}
	if ending.Refused && run.SessionID != nil {
		// What follows depends on the session's past, and is added when the run is ended.
		ending.Detail = fmt.Sprintf("The model's provider refused the conversation of %s: %s.", run.AgentName, brief(outcome.Message))
		return ending, nil
	}
	if ending.Reason == model.ReasonAuthRequired {
		ending.OwnLogin, err = s.hasOwnLogin(ctx, run, connector)
		if err != nil {
			return ending, err
		}
	}
	ending.Detail = endingSentence(ending, run, clis.Describe(connector.Kind), brief(outcome.Message))
	if run.Kind == model.RunOfCommand && run.Sandboxed && ending.Reason == model.ReasonAgentError {
		ending.Detail += ` It ran in the sandbox: "agentco sandbox" in the workspace shows what it can reach there.`
	}
	return ending, nil
}

// hasOwnLogin reports whether a run's agent signs in otherwise than the rest of its connector's.
func (s *supervisor) hasOwnLogin(ctx context.Context, run model.Run, connector model.Connector) (bool, error) {
	bindings, err := s.Access.Bindings(ctx, model.Holder{AgentID: model.OrZero(run.AgentID)})
	isKey := func(b model.Binding) bool { return slices.Contains(clis.ProviderKeys(), b.Variable) }
	return connector.TakesCommand() || slices.ContainsFunc(bindings, isKey), err
}

// howToRetry says what the person does to have a run tried again.
func howToRetry(run model.Run) string {
	if run.Step == model.StepReply {
		return "mention " + run.AgentName + " again"
	}
	return "resume " + run.TaskKey
}

// endingSentence names the thing, the cause and the way out.
func endingSentence(ending model.Ending, run model.Run, cli connectors.Description, cause string) string {
	who, again, said := run.AgentName, howToRetry(run), prefixed(" It said: ", cause)
	if said != "" {
		said += "."
	}
	what, order := cmp.Or(run.TaskKey, "The reply"), strings.ToUpper(again[:1])+again[1:]
	onwards := order + " to carry on"
	if run.Step == model.StepWork {
		onwards += " where it left off"
	}
	switch ending.Reason {
	case model.ReasonProcessLost:
		return fmt.Sprintf("%s was interrupted%s. %s.", who, prefixed(": ", cause), onwards)
	case model.ReasonLeaseLost:
		return fmt.Sprintf("%s was interrupted: it gave no sign of life for %s. %s.", who, cause, onwards)
	case model.ReasonAppAway:
		return fmt.Sprintf("%s was interrupted: Agentco was not running for %s. %s.", who, cause, onwards)
	case model.ReasonTimeLimit:
		return fmt.Sprintf("%s reached its time limit of %s. %s to carry on, or raise the agent's limit first.", who, cause, order)
	case model.ReasonIdleLimit:
		return fmt.Sprintf("%s was silent for its idle limit of %s. %s to carry on, or raise the agent's limit first.", who, cause, order)
	case model.ReasonStopRequested:
		return fmt.Sprintf("The run was stopped. %s to carry on.", order)
	case model.ReasonRateLimited:
		return fmt.Sprintf("%s is rate limited. %s goes on by itself when the limit lifts, or at once if %s has a fallback CLI.%s", cli.Name, what, who, said)
	case model.ReasonUnavailable:
		return fmt.Sprintf("The model of %s is unavailable. Its tasks go on by themselves when it is back.%s", cli.Name, said)
	case model.ReasonBudgetSpent:
		return fmt.Sprintf("%s was stopped because a budget is spent%s. Raise it, then %s.", who, prefixed(": ", cause), again)
	case model.ReasonDiskFull:
		return fmt.Sprintf("%s was stopped, since its output could not be written: %s. Make room on the disk of the data folder, then %s.", who, cause, again)
	case model.ReasonApprovalWait:
		return fmt.Sprintf("%s has waited %s for an approval, and gave up its folder. %s goes on when you answer.", who, cause, what)
	case model.ReasonAuthRequired:
		if cli.SignIn == "" {
			return fmt.Sprintf("The program of %s is not signed in. Sign in to it in a terminal, or give its key to the agent as a secret, then %s.%s", who, again, said)
		}
		if !ending.OwnLogin {
			return fmt.Sprintf("%s is not signed in. Run %q, and its tasks go on by themselves.%s%s", cli.Name, cli.SignIn, prefixed(" ", cli.SignInNote), said)
		}
		return fmt.Sprintf("%s is not signed in. Run %q, then %s.%s%s", cli.Name, cli.SignIn, again, prefixed(" ", cli.SignInNote), said)
	case model.ReasonSessionLost:
		return fmt.Sprintf("%s no longer knows the conversation. %s starts a new one from its progress notes.", cli.Name, what)
	case model.ReasonStartFailed:
		return fmt.Sprintf("%s could not be started: %s. Fix that, then %s.", who, cause, again)
	default:
		failed := fmt.Sprintf("%s failed%s.", who, prefixed(": ", cause))
		if run.Kind == model.RunOfCommand && run.Step != model.StepSetup && ending.Reason == model.ReasonAgentError {
			return failed // That is a verdict, and what follows needs no resume.
		}
		return failed + " " + order + " to try again."
	}
}

// brief makes a CLI's message fit into a sentence.
func brief(message string) string {
	const most = 500
	message = strings.TrimRight(strings.Join(strings.Fields(message), " "), ".")
	if len(message) > most {
		return strings.ToValidUTF8(message[:most], "") + "…"
	}
	return message
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
