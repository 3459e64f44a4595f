package model

// A project's status follows its tasks. A goal's follows its planning task, its
// projects and the goals below it. db/org_progress.go applies that, in the
// transaction that changes one of these parts.

// Phase is the status of a goal or a project, which have different words for PhaseFinished.
type Phase string

// The phases.
const (
	PhasePlanned   Phase = "planned"
	PhaseActive    Phase = "active"
	PhaseFinished  Phase = "finished"
	PhaseCancelled Phase = "cancelled"
)

// PhaseOf returns the phase of a status.
func PhaseOf[S GoalStatus | ProjectStatus](status S) Phase {
	if string(status) == string(GoalAchieved) || string(status) == string(ProjectCompleted) {
		return PhaseFinished
	}
	return Phase(status)
}

// Parts says in which phases the parts of a goal or a project are.
type Parts struct {
	Planned, Active, Finished, Cancelled bool
	// GivenUp is set if its last planning task was cancelled.
	GivenUp bool
}

// Phase returns that of the goal or project which has these parts.
func (p Parts) Phase() Phase {
	switch {
	case p.Active, p.Planned && p.Finished:
		return PhaseActive
	case p.Planned:
		return PhasePlanned
	case p.Finished && !p.GivenUp:
		return PhaseFinished
	case p.Finished, p.Cancelled:
		return PhaseCancelled
	default:
		return PhasePlanned
	}
}

// PartChange says what happened to a part, where the parts as they are now cannot tell.
type PartChange struct {
	// Opened is set if there is new work: an open task was added, or a closed one reopened.
	Opened bool
	// Relaunched is set if that task is a planning task.
	Relaunched bool
	// GivenUp is set if a planning task was removed before it was done.
	GivenUp bool
	// Upgrade is set if nothing has happened, and an older format only had the status wrong.
	Upgrade bool
}

// KeepsChoice reports whether a status that the person chose outlasts a change, after which the parts are in the phase next.
func (c PartChange) KeepsChoice(chosen, next Phase) bool {
	switch chosen {
	case PhaseCancelled:
		return !c.Relaunched
	case PhaseFinished:
		return !c.Opened
	case PhaseActive:
		return next == PhasePlanned
	default:
		return false
	}
}
