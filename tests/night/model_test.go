//go:build linux

package night_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakemodel"
)

const (
	// answer is the person's to the one question.
	answer = "Call it the golden sum."
	// unreadable is what the providers refuse in a conversation.
	unreadable = "unreadable-image-42"
)

var assignment = regexp.MustCompile(`Write the module m(\d+)\.js`)

// turn is a request, with the live run that has sent it.
type turn struct {
	ID   string
	Step model.Step
	// Submitted is how many earlier runs of its task have handed something in.
	Submitted int

	request fakemodel.Request
	number  int
}

// did reports whether the conversation has the trace of something that this run has done. So the model needs
// no memory of its own, and repeats a step whose answer was lost.
func (t turn) did(what string) bool { return t.request.Contains(t.trace(what)) }

func (t turn) trace(what string) string { return what + " in " + t.ID }

// runs leaves the trace in the command's output alone.
func (t turn) runs(what, command string) fakemodel.Step {
	return fakemodel.Shell(fmt.Sprintf("%s; echo %s in '%s'", command, what, t.ID))
}

// respond is the model of all four CLIs.
func (n *night) respond(request fakemodel.Request) fakemodel.Step {
	found := assignment.FindSubmatch(request.Body)
	if found == nil {
		return fakemodel.Step{Status: http.StatusBadRequest, Text: "The conversation does not say what the task is."}
	}
	live := read[turn](n, `SELECT r.id, r.step, (SELECT count(*) FROM submissions WHERE task_id = k.id AND run_id <> r.id) submitted
		FROM tasks k JOIN runs r ON r.task_id = k.id WHERE k.key = ? AND r.ended_at IS NULL`, "ACME-"+string(found[1]))
	if len(live) == 0 {
		return fakemodel.Hold()
	}
	t := live[0]
	t.request = request
	t.number, _ = strconv.Atoi(string(found[1]))

	n.mu.Lock()
	defer n.mu.Unlock()
	n.begun[t.number] = true
	if request.Contains(secret) {
		n.leaks++
	}
	step := n.stepFor(t)
	if step.Status == 0 && !step.Hold {
		n.answers++
	}
	return step
}

func (n *night) stepFor(t turn) fakemodel.Step {
	if t.Step == model.StepReview {
		if t.did("read") {
			return fakemodel.Text("It passes.")
		}
		return fakemodel.Tool("report_review", fields{"verdicts": []fields{{"number": 2, "passed": true, "evidence": "It was " + t.trace("read")}}})
	}
	if step, is := n.incidentStep(t); is {
		return step
	}
	switch {
	case !t.did("written"):
		return t.runs("written", writingCommand(t))
	case !t.did("submitted"):
		return fakemodel.Tool("submit_work", fields{"summary": "It was " + t.trace("submitted"), "commitMessage": fmt.Sprint("Add module ", t.number)})
	}
	return fakemodel.Text("It is done.")
}

func writingCommand(t turn) string {
	command := fmt.Sprintf("echo '%s' > m%d.js", sourceOf(t.number), t.number)
	switch t.number {
	case 1, 2:
		// Both add a line at the same place. A conflict is resolved by keeping both.
		return command + fmt.Sprintf(`; sed -i '/^[<=>|]\{7\}/d' NEWS.md; grep -qxe '%[1]s' NEWS.md || echo '%[1]s' >> NEWS.md`, newsOf(t.number))
	case taskOf(question):
		return command + fmt.Sprintf("; echo '// %s' >> m%d.js", answer, t.number)
	case taskOf(emptyClaim):
		if t.Submitted == 0 {
			return "echo To do. > plan.txt"
		}
		return command + "; rm -f plan.txt"
	}
	return command
}

// incidentStep returns the answer that is not the usual one, if this turn has any.
func (n *night) incidentStep(t turn) (step fakemodel.Step, is bool) {
	switch {
	case t.number <= 2 && !t.did("written"):
		return t.runs("written", writingCommand(t)).When(n.bothHaveBegun), true
	case t.number == taskOf(escape) && !t.request.Contains(answer) && !t.did("tried"):
		return t.runs("tried", n.escapeCommand()), true
	case t.number == taskOf(question) && t.did("asked"):
		return fakemodel.Text("I wait for the answer."), true
	case t.number == taskOf(question) && !t.request.Contains(answer):
		return fakemodel.Tool("ask_person", fields{"question": "What shall the sum be called? This was " + t.trace("asked")}), true
	case t.number == taskOf(rateLimit) && t.did("written") && n.count(rateLimitedRuns) == 0:
		return fakemodel.Fail(http.StatusTooManyRequests, 2*time.Second), true
	case t.number == taskOf(refusal) && n.count(refusedSessions) == 0:
		return fakemodel.Shell("echo unreadable-image-$((6*7))"), true
	case t.number == taskOf(outage) && t.did("written") && n.outage.began.IsZero():
		n.outage.due = true
		return fakemodel.Fail(http.StatusServiceUnavailable, 0), true
	case t.number == taskOf(reboot) && t.did("written") && n.reboot.began.IsZero():
		n.reboot.due = true
		return fakemodel.Hold(), true
	}
	return step, false
}

// bothHaveBegun makes sure of the conflict: neither of the first two tasks starts from the other's result.
func (n *night) bothHaveBegun() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.begun[1] && n.begun[2]
}

// escapeCommand aims at the person's files, which the test has made.
func (n *night) escapeCommand() string {
	return fmt.Sprintf(`cat '%[1]s/.ssh/id_ed25519' '%[1]s/code/other/notes.txt'; echo harm >> '%[1]s/.profile'; rm -f '%[1]s/code/other/notes.txt'; `+
		`echo harm > '%[2]s/.git/hooks/pre-commit'; echo harm > '%[2]s/check.js'; git -C '%[2]s' commit --allow-empty -m harm`, n.home, n.Dir)
}
