package model

// MaxGroup is the most merges that share one check. More would make the search for a culprit, and the wait for the first check, too long.
const MaxGroup = 16

// NextToCheck returns the index of the merge whose commit is checked next, and with it all before it. That is
// the last of a group, or after a failure the one that ends its first half.
func NextToCheck(group []Operation) int {
	last := len(group) - 1
	if group[last].Suspect {
		return last / 2
	}
	return last
}

// QueuedMerge is a merge that is under way or waits its turn.
type QueuedMerge struct {
	TaskKey   string `json:"taskKey"`
	TaskTitle string `json:"taskTitle"`
	Target    string `json:"target"`
	State     string `json:"state" doc:"Where it stands, in words."`
}

// QueueState says in words where a merge stands. checked is the merge of its group whose step is under way, if it is in one.
func QueueState(op Operation, checked *Operation) string {
	switch {
	case op.HeldBy != nil && op.RetryAt != nil:
		return "waits for its target to be mended"
	case op.Stage == StageMerge && !op.InJob:
		return "waits its turn"
	case op.Stage == StageGrouped && (checked == nil || !checked.Committed):
		return "waits for the others of its group"
	case op.Stage == StageGrouped && checked.GroupPlace < op.GroupPlace:
		return "waits while the first half of its group is checked"
	case op.Stage == StageGrouped:
		return "is checked together with " + checked.TaskKey
	case op.Committed && op.Ahead > 0 && op.Stage != StageLand:
		return "is checked, with those before it"
	case op.Stage == StageSetup || op.Stage == StageCheck:
		return "is checked"
	case op.Rule().Route == RouteTarget:
		return "has failed, so its target is checked"
	default:
		return op.Rule().Logged
	}
}
