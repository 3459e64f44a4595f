package worker

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
)

// approvalGate holds back the tool calls that need the person's approval. It journals each as a
// Question, and lets it go ahead or denies it when the app sends the answer in the Permits.
type approvalGate struct {
	folder  folder
	journal *journal
	clean   *cleaner

	mu      sync.Mutex
	asked   int
	waiting []*waitingCall
	// allowed has the open calls that were allowed, since a CLI may ask about one twice.
	allowed map[string]Rule
	// usedGrants has the grants that are used up, which the app may not know yet.
	usedGrants []string
	closed     bool
}

type waitingCall struct {
	Question
	reply  func(connectors.Verdict)
	waited time.Duration
}

func (w *waitingCall) rule() Rule { return Rule{w.Tool, w.Target} }

// ask is a connectors.Asker. It answers at once if a rule or a grant covers the call.
func (g *approvalGate) ask(call connectors.Call, reply func(connectors.Verdict)) {
	w := &waitingCall{Question: Question{Call: g.clean.call(call)}, reply: reply}
	if len(w.Target) > MaxText {
		// Nobody may be asked to allow what they cannot see whole.
		reply(connectors.Verdict{Refusal: fmt.Sprintf("Denied: this call is over %d KB, too long to be shown for approval. Put its text in a file.", MaxText>>10)})
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return
	}
	permits := g.folder.permits()
	grant := slices.IndexFunc(permits.Grants, func(grant Grant) bool { return grant.Rule == w.rule() && !slices.Contains(g.usedGrants, grant.ID) })
	allowed, askedBefore := g.allowed[w.ID]
	switch {
	case askedBefore && allowed == w.rule():
		reply(connectors.Verdict{Allowed: true})
	case grant >= 0:
		g.usedGrants = append(g.usedGrants, permits.Grants[grant].ID)
		g.applyVerdict(w, Settled{Grant: permits.Grants[grant].ID}, connectors.Verdict{Allowed: true})
	case slices.Contains(permits.Rules, w.rule()):
		reply(connectors.Verdict{Allowed: true})
	default:
		g.asked++
		w.Number = g.asked
		g.waiting = append(g.waiting, w)
		// After a failed write the journal keeps the record in memory, and tries again.
		_ = g.journal.append(Record{Question: &w.Question}, false)
	}
}

// applyVerdict journals that a call no longer waits, and then replies to it. An allowed
// call goes ahead only once that record is on disk.
func (g *approvalGate) applyVerdict(w *waitingCall, settled Settled, verdict connectors.Verdict) {
	if err := g.journal.append(Record{Settled: &settled}, verdict.Allowed); err != nil {
		return
	}
	if verdict.Allowed {
		g.allowed[w.ID] = w.rule()
	}
	w.reply(verdict)
}

// applyAnswers replies to the calls that have been answered, and adds elapsed to the wait of the
// others. It returns the longest such wait, and whether any call still waits.
func (g *approvalGate) applyAnswers(elapsed time.Duration) (longest time.Duration, waits bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.waiting) == 0 {
		return 0, false
	}
	permits := g.folder.permits()
	g.waiting = slices.DeleteFunc(g.waiting, func(w *waitingCall) bool {
		verdict, decided := permits.verdict(w)
		if decided {
			g.applyVerdict(w, Settled{Number: w.Number}, verdict)
		} else {
			w.waited += elapsed
			longest = max(longest, w.waited)
		}
		return decided
	})
	return longest, len(g.waiting) > 0
}

func (p Permits) verdict(w *waitingCall) (verdict connectors.Verdict, decided bool) {
	i := slices.IndexFunc(p.Answers, func(a Answer) bool { return a.Number == w.Number })
	switch {
	case i < 0:
		return connectors.Verdict{Allowed: true}, slices.Contains(p.Rules, w.rule())
	case p.Answers[i].Allowed:
		return connectors.Verdict{Allowed: true}, true
	case p.Answers[i].Reason == "":
		return connectors.Verdict{Refusal: "Denied: the person did not allow this call. Do what you can without it, and say what is left."}, true
	}
	return connectors.Verdict{Refusal: "Denied: the person did not allow this call, and said: " + p.Answers[i].Reason, Reasoned: true}, true
}

// callEnded withdraws the questions of a call that has got its result. Once the gate is closed, a
// result only means that the run is being ended. The questions then stay open for the person, and
// callEnded reports whether there are any.
func (g *approvalGate) callEnded(callID string) (stillAsked bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.allowed, callID)
	if g.closed {
		return slices.ContainsFunc(g.waiting, func(w *waitingCall) bool { return w.ID == callID })
	}
	g.waiting = slices.DeleteFunc(g.waiting, func(w *waitingCall) bool {
		if w.ID == callID {
			g.applyVerdict(w, Settled{Number: w.Number}, connectors.Verdict{})
		}
		return w.ID == callID
	})
	return false
}

// close lets no more calls through. An answer that comes later goes to the next run, as a Grant.
func (g *approvalGate) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
}
