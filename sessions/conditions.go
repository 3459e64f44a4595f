package sessions

import (
	"fmt"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
)

// This file says under what conditions a run works: what it may do, what checks its work, and what it may use up.

// autonomy says what a work run may do. A sandboxed one is told by Sandbox.
func (p *page) autonomy(a model.Assignment) {
	if a.Connector.Kind == process.Kind {
		return // Nothing holds a program of the person's own to an autonomy.
	}
	switch a.Autonomy {
	case connectors.Ask:
		p.add("You may edit files there. Commands wait for the person's approval, unless a rule or a sandbox of your own allows them. " +
			"The person may be away for hours, so make your edits first, and ask for few commands. Do not look for a way round a denial.")
	case connectors.ReadOnly:
		p.add("You may read, and can change no file. Put what you find in your summary, an attachment or a document.")
	case connectors.Auto:
		p.add("You have no sandbox, and nobody is asked before a command: it runs with the person's own rights. Change nothing outside the folder unless the task says so.")
	case connectors.Sandboxed:
	}
}

// setUpAndCheck says what has been run in the folder, and what the work has to pass.
func (p *page) setUpAndCheck(a model.Assignment) {
	w := a.Workspace
	if w == nil {
		return
	}
	p.add("## Set-up and check")
	switch {
	case w.SetupCommand != "" && !w.NeedsSetUp(a.Worktree):
		p.add("The set-up has run in this folder, so you need not repeat it. Its command is:\n\n%s", block(w.SetupCommand))
	case w.SetupCommand != "":
		p.add("The set-up has not run in this folder. Its command is:\n\n%s", block(w.SetupCommand))
	case a.Worktree != nil:
		p.add("No set-up has run. The folder began as a fresh checkout, so dependencies may have to be installed.")
	default:
		p.add("No set-up has run.")
	}
	if w.CheckCommand == "" {
		p.add("The workspace has no check command.")
		return
	}
	where := "in this folder after you submit"
	if a.Worktree != nil {
		where = "on the merged result, in a fresh checkout"
	}
	p.add("The work must pass the check command before it lands. Agentco runs it %s, and a failure comes back to you. "+
		"If you have changed files, run it yourself first:\n\n%s", where, block(w.CheckCommand))
}

// limits says how much money and time a run has.
func (p *page) limits(a model.Assignment) {
	p.add("## Limits")
	p.add("This run is stopped after %s, or after %s without output.", durationInWords(a.TimeLimit), durationInWords(time.Duration(a.Agent.IdleLimitSeconds)*time.Second))
	var left []string
	if a.Allowance.USD != nil {
		left = append(left, model.UnitUSD.Amount(*a.Allowance.USD))
	}
	if a.Allowance.Tokens != nil {
		left = append(left, model.UnitTokens.Amount(float64(*a.Allowance.Tokens))+" of input and output")
	}
	if len(left) == 0 {
		return
	}
	text := "Left in your budget: " + strings.Join(left, ", and ") + ". Other runs may draw on it too, and you are stopped when it is spent."
	if a.Review == nil {
		text += " If it cannot be enough, use `request_budget` early."
	}
	p.add("%s", text)
}

// durationInWords rounds down, so that an agent never counts on time that it does not have.
func durationInWords(d time.Duration) string {
	switch {
	case d >= 2*time.Hour && d%time.Hour == 0:
		return fmt.Sprintf("%d hours", d/time.Hour)
	case d >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", d/time.Minute)
	default:
		return fmt.Sprintf("%d seconds", max(d, 0)/time.Second)
	}
}
