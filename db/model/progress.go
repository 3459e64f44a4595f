package model

// A project's status follows its tasks. A goal's follows its planning task, its
// projects and the goals below it. Whatever changes one of these parts calls a
// function of this file in the same transaction.

// phase is the status of a goal or a project, which have different words for phaseFinished.
type phase string

const (
	phasePlanned   phase = "planned"
	phaseActive    phase = "active"
	PhaseFinished  phase = "finished"
	phaseCancelled phase = "cancelled"
)

func PhaseOf[S GoalStatus | ProjectStatus](status S) phase {
	if string(status) == string(GoalAchieved) || string(status) == string(ProjectCompleted) {
		return PhaseFinished
	}
	return phase(status)
}

// Parts says in which phases the parts of a goal or a project are.
type Parts struct {
	Planned, Active, Finished, Cancelled bool
	// GivenUp is set if its last planning task was cancelled.
	GivenUp bool
}

func (p Parts) Phase() phase {
	switch {
	case p.Active, p.Planned && p.Finished:
		return phaseActive
	case p.Planned:
		return phasePlanned
	case p.Finished && !p.GivenUp:
		return PhaseFinished
	case p.Finished, p.Cancelled:
		return phaseCancelled
	default:
		return phasePlanned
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
func (c PartChange) KeepsChoice(chosen, next phase) bool {
	switch chosen {
	case phaseCancelled:
		return !c.Relaunched
	case PhaseFinished:
		return !c.Opened
	case phaseActive:
		return next == phasePlanned
	default:
		return false
	}
}
