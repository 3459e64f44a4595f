package model

// ReviewFacts is what decides whether reviewed work needs the person.
type ReviewFacts struct {
	Company Company
	Result  ReviewStatus
	// Rounds is how often in a row the task has gone back to its agent.
	Rounds int
	// MoreQueued is set if another operation of the task waits.
	MoreQueued bool
	// HasRivals is set for a try that the person has yet to compare with others, or in whose place they have accepted another.
	HasRivals bool
	// MendsPullRequest is set if the work has gone back to its agent for what was found in its open pull request.
	MendsPullRequest bool
	// HasParentBranch is set for a subtask that was to go into its parent's branch, and ParentOpen if it still can.
	HasParentBranch, ParentOpen bool
}

// ReviewDecision is what becomes of reviewed work.
type ReviewDecision string

// The decisions.
const (
	LeaveToPerson ReviewDecision = "leave to the person"
	AcceptWork    ReviewDecision = "accept"
	SendWorkBack  ReviewDecision = "send back"
)

// DecideAfterReview accepts work or sends it back where that needs no person: in a
// company that says so, for a subtask that only goes into its parent's branch, and for the fix of a pull request.
func DecideAfterReview(f ReviewFacts) ReviewDecision {
	isPart := f.HasParentBranch && f.ParentOpen
	switch {
	case f.MoreQueued:
		// This verdict says nothing of the work that is to come.
		return LeaveToPerson
	case f.Result == ReviewFailed:
		if (f.Company.AutoSendBack || isPart || f.MendsPullRequest) && f.Rounds < f.Company.MaxRounds {
			return SendWorkBack
		}
		return LeaveToPerson
	case f.MendsPullRequest:
		return AcceptWork
	case f.HasRivals:
		return LeaveToPerson
	case isPart:
		return AcceptWork
	case f.HasParentBranch:
		// Its parent has been closed, so no review of the whole would follow.
		return LeaveToPerson
	case f.Result == ReviewPassed && f.Company.AutoAccept:
		return AcceptWork
	default:
		return LeaveToPerson
	}
}
