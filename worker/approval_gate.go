package worker

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
)

// approvalGate holds the calls that wait for the person.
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

// ask is a connectors.Asker.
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
	switch passed, again := g.allowed[w.ID]; {
	case again && passed == w.rule():
		reply(connectors.Verdict{Allowed: true})
	case grant >= 0:
		g.usedGrants = append(g.usedGrants, permits.Grants[grant].ID)
		g.applyVerdict(w, Settled{Grant: permits.Grants[grant].ID}, connectors.Verdict{Allowed: true})
	case slices.Contains(permits.Rules, w.rule()):
		reply(connectors.Verdict{Allowed: true})
	default:
		g.asked++
		w.Number, g.waiting = g.asked, append(g.waiting, w)
		// A failed write shows in journal.failed.
		_ = g.journal.append(Record{Question: &w.Question}, false)
	}
}

func (g *approvalGate) applyVerdict(w *waitingCall, settled Settled, verdict connectors.Verdict) {
	if g.journal.append(Record{Settled: &settled}, verdict.Allowed) != nil {
		return
	}
	if verdict.Allowed {
		g.allowed[w.ID] = w.rule()
	}
	w.reply(verdict)
}

// applyAnswers hands out the answers that have come, lets time pass for the calls
// that still wait, and returns the longest wait and whether there is any.
func (g *approvalGate) applyAnswers(passed time.Duration) (longest time.Duration, waits bool) {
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
			w.waited += passed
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

// callEnded takes back the questions of a call that has a result. It reports true
// if they stay, because the result comes only from the ending of the run.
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

// close lets no call through any more. An answer that comes later is the next run's.
func (g *approvalGate) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
}
