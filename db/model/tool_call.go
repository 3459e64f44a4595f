package model

import (
	"strings"

	"github.com/agentco/agentco/connectors"
)

// CallStep is what a worker says about a call that needs the person.
type CallStep struct {
	// After is how many of its batch's events come before it.
	After int
	// Number is the worker's name for a question. With Call the question is
	// asked, and without it no longer waits.
	Number int
	Call   *connectors.Call
	// Grant is the approval of an earlier run that has been used up.
	Grant string
}

// CallNotice is the data of a transcript's notice that a call waits, or was answered.
type CallNotice struct {
	ApprovalID string         `json:"approvalId"`
	Status     ApprovalStatus `json:"status"`
}

func CallTitle(tool, target string) string {
	const most = 100
	short := []rune(strings.Join(strings.Fields(target), " "))
	if len(short) > most {
		short = append(short[:most], '…')
	}
	if tool == connectors.Shell {
		return "Run " + string(short)
	}
	return "Use " + tool + " on " + string(short)
}

// CallAnswer is the person's answer to a call, which no run has taken yet.
type CallAnswer struct {
	ID, Tool, Target, Reason string
	Number                   int
	Allowed                  bool
	// Late is set if an earlier run of the task asked.
	Late bool
}

// Permits is what the person has decided about the calls of a run.
type Permits struct {
	Rules   []ToolRule
	Answers []CallAnswer
	// Hosts are those that its sandbox may reach beyond the defaults.
	Hosts []string
	// Concluded is set once its agent has said how the run ends.
	Concluded bool
}

// ToolRule lets an agent make one exact call without asking.
type ToolRule struct {
	Record
	CompanyID string `json:"companyId"`
	AgentID   string `json:"agentId"`
	Tool      string `json:"tool" doc:"shell for a command, else the CLI's name for the tool."`
	Target    string `json:"target" doc:"The whole command, path or input. Only a call with exactly this one is let through."`
}
