package model

import "github.com/agentco/agentco/connectors"

// Lack names something without which a tool, or a field of one, is of no use to a run.
type Lack string

// What a run may lack.
const (
	LacksColleagues  Lack = "colleagues"
	LacksMessages    Lack = "messages"
	LacksBudget      Lack = "budget"
	LacksWorkspace   Lack = "workspace"
	LacksTask        Lack = "task"
	LacksWorktree    Lack = "worktree"
	LacksPullRequest Lack = "pull-request"
	LacksCommands    Lack = "commands"
)

// Lacks returns what an agent's run does not have.
//
// The tools come first in a request, so a provider caches nothing across two lists that differ. These facts are
// therefore ones that seldom change between an agent's runs, and none is about how far a task has come.
func (a Assignment) Lacks() (lacks []Lack) {
	for _, row := range []struct {
		lack Lack
		has  bool
	}{
		{LacksColleagues, a.HasColleagues},
		// A colleague may write the first message during the run. The person's would wake a run of its own.
		{LacksMessages, a.HasColleagues || a.HasMessages},
		{LacksBudget, a.Allowance.USD != nil || a.Allowance.Tokens != nil},
		{LacksWorkspace, a.Workspace != nil},
		{LacksTask, a.Task.ID != ""},
		{LacksWorktree, a.Worktree != nil},
		{LacksPullRequest, a.Worktree != nil && a.Worktree.Pushes()},
		{LacksCommands, a.Autonomy == connectors.Auto},
	} {
		if !row.has {
			lacks = append(lacks, row.lack)
		}
	}
	return lacks
}
