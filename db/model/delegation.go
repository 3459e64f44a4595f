package model

import "github.com/agentco/agentco/connectors"

// These bound the work that agents can make for each other.
const (
	// MaxDelegation is how many times over a task can lead to another that an agent makes.
	MaxDelegation = 5
	// MaxFanOut is how many tasks the runs on one task, or one run that has none, can make.
	MaxFanOut = 30
	// TasksUnasked is how many tasks agents make from one of the person's before the person is asked, and how many more each approval allows.
	TasksUnasked = 100
)

// CheckCommandsBy refuses a run criteria that would run a command which it could not run itself.
func CheckCommandsBy(run Run, criteria []Criterion) error {
	for _, criterion := range criteria {
		if criterion.Command != "" && run.Autonomy != connectors.Auto {
			return Errorf(Forbidden, "A criterion's command runs unasked, so only a work run with autonomy auto can set one. Write it as a sentence instead.")
		}
	}
	return nil
}
