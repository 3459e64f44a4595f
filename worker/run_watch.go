package worker

import (
	"fmt"
	"time"

	"github.com/agentco/agentco/worker/proctree"
)

// awayAfter is how long the app must be silent to count as away.
const awayAfter = 5 * time.Second

// watch enforces the run's limits while the agent works. It returns one of:
//
//   - exited, if the agent has exited;
//   - cutShort, the outcome for which the agent must be stopped;
//   - neither, if the agent has given its result and does not exit.
func (r *run) watch(a *agent, tick time.Duration) (cutShort *Outcome, exited bool) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var elapsed, worked, lingered time.Duration
	var agentSilence, appSilence Silence
	limits, talkEnded := r.spec.Limits, a.talkEnded
	for !r.folder.has(stopFile) {
		select {
		case <-a.exited:
			return nil, true
		case <-talkEnded:
			talkEnded = nil
			r.finished.Store(true)
		case err := <-r.journal.overflowed:
			return &Outcome{Reason: DiskFull, Message: err.Error()}, false
		case <-r.overspent:
			return &Outcome{Reason: BudgetSpent, Message: *r.spent.Load()}, false
		case sig := <-r.signals:
			if sig != proctree.Nudge {
				return &Outcome{Reason: ProcessLost, Message: fmt.Sprintf("its process was told to end (%v)", sig)}, false
			}
			r.approvals.applyAnswers(0)
			r.offerComments()
		case <-ticker.C:
			r.offerComments()
			waited, waits := r.approvals.applyAnswers(tick)
			elapsed += tick
			if waits {
				agentSilence = Silence{}
			} else {
				worked += tick
			}
			lingered += tick
			if !r.finished.Load() {
				lingered = 0
			}
			unwatched := appSilence.Observe(r.folder.get(appBeatFile), tick)
			r.appAway.Store(unwatched >= min(awayAfter, limits.Lease))
			switch {
			case lingered > lingerGrace:
				return nil, false
			case worked >= limits.Time, limits.Deadline != 0 && elapsed >= limits.Deadline:
				return &Outcome{Reason: TimeLimit, Message: limits.Time.String()}, false
			case waits && waited >= limits.Approval:
				return &Outcome{Reason: ApprovalWait, Message: limits.Approval.String()}, false
			case agentSilence.Observe(a.output.Load(), tick) >= limits.Idle:
				return &Outcome{Reason: IdleLimit, Message: limits.Idle.String()}, false
			case unwatched >= limits.Orphan:
				return &Outcome{Reason: AppAway, Message: limits.Orphan.String()}, false
			}
		}
	}
	return &Outcome{Reason: StopRequested}, false
}
