package model

import (
	"cmp"
	"strings"
)

// The sentences of the activity log that depend on the state of a record.

func (s TaskStatus) InWords(taskKey string) string {
	special := map[TaskStatus]string{TaskBacklog: "in the backlog", TaskTodo: "waiting to start"}
	return taskKey + " is " + cmp.Or(special[s], strings.ReplaceAll(string(s), "_", " "))
}

// InWords is the activity log's sentence for where an operation stands.
func (op Operation) InWords() string {
	name := "The " + string(op.Kind) + " of " + op.TaskKey
	if op.Kind == KindWork {
		name = "The job on " + op.TaskKey
	}
	switch op.Status {
	case OperationStopping:
		return name + " is stopping"
	case OperationStopped:
		return name + " was stopped"
	case OperationCompleted:
		return name + " has completed"
	case OperationFailed:
		return name + " has failed"
	default:
		return name + " " + op.Rule().Logged
	}
}

func (r Review) InWords(taskKey string) string {
	going := "goes on"
	if r.ID == "" {
		going = "has begun"
	}
	return "The review of " + taskKey + " " + map[ReviewStatus]string{
		ReviewRunning:    going,
		ReviewPassed:     "has passed",
		ReviewFailed:     "has failed",
		ReviewUndecided:  "leaves the verdict to you",
		ReviewIncomplete: "is incomplete",
	}[r.Status]
}

func (run Run) QueuedInWords() string {
	switch run.Step {
	case StepWork:
		return run.AgentName + " took " + run.TaskKey
	case StepReview:
		return run.AgentName + " took the review of " + run.TaskKey
	case StepReply:
		return run.AgentName + " was woken" + run.OnTask()
	default:
		return run.AgentName + " was queued for " + run.TaskKey
	}
}

func (run Run) OnTask() string {
	if run.TaskKey == "" {
		return ""
	}
	return " on " + run.TaskKey
}

func (run Run) StartedInWords() string {
	if run.Step == StepReply {
		return run.AgentName + " started to reply" + run.OnTask()
	}
	if run.Step == StepReview {
		return run.AgentName + " started to review " + run.TaskKey
	}
	return run.AgentName + " started on " + run.TaskKey
}

func (run Run) EndedInWords(ending Ending) string {
	switch {
	case ending.Reason == ReasonAgentError && run.Kind == RunOfCommand && run.Step != StepSetup:
		// That is a verdict on the work, and nothing to resume.
		return run.AgentName + " failed on " + run.TaskKey
	case ending.Detail != "":
		return ending.Detail
	case run.Step == StepWork:
		return run.AgentName + " finished " + run.TaskKey
	case run.Step == StepReply:
		return run.AgentName + " finished replying" + run.OnTask()
	case run.Step == StepReview:
		return run.AgentName + " finished reviewing " + run.TaskKey
	default:
		return run.AgentName + " passed on " + run.TaskKey
	}
}

func RotationInWords(reason, taskKey string) string {
	return "The conversation on " + taskKey + " was ended, since " + cmp.Or(map[string]string{
		"max_runs":      "it reached its limit of runs",
		"max_tokens":    "it reached its limit of tokens",
		"max_age_hours": "it reached its age limit",
		"moved":         "the task moved to another agent, CLI or folder",
		"session_lost":  "the CLI no longer knew it",
		"refused":       "the model's provider refused it twice",
		"fresh":         "a fresh one was asked for",
		"continued":     "the next task from the same program goes on with it",
		"cleared":       "its model or effort was cleared",
		"rewound":       "the task was rewound",
	}[reason], reason)
}
