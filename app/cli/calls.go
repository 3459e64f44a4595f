package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// waitingCalls shows the tool calls that wait for the person, and on a terminal takes the answers.
type waitingCalls struct {
	*session
	// asks is set if answers are read from standard input.
	asks bool

	mu sync.Mutex
	// pending is oldest first. What is typed answers the first, and listening is set once that is read.
	pending   []model.Approval
	listening bool
}

// follow looks again after an event that may have changed what waits.
func (w *waitingCalls) follow(ctx context.Context, event model.Event) error {
	var notice model.CallNotice
	if event.Type == string(connectors.EventNotice) {
		_ = json.Unmarshal(event.Data, &notice)
	}
	if notice.ApprovalID == "" && (event.Type != "run.ended" || !w.any()) {
		return nil
	}
	return w.refresh(ctx, *event.CompanyID, *event.TaskID)
}

func (w *waitingCalls) any() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.pending) > 0
}

// refresh says what has begun to wait.
func (w *waitingCalls) refresh(ctx context.Context, companyID, taskID string) error {
	now, err := client.List[model.Approval](ctx, w.api, "/companies/"+companyID+"/approvals?kind=tool&status=pending&taskId="+taskID)
	if err != nil {
		return err
	}
	slices.Reverse(now)
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.pending
	w.pending = now
	for i, a := range now {
		was := slices.IndexFunc(before, func(b model.Approval) bool { return b.ID == a.ID })
		if was < 0 {
			w.out.Data(record{"type": "approval", "approval": a})
		}
		switch {
		case w.out.JSON:
		case w.asks && i == 0 && was != 0:
			w.prompt(a)
		case !w.asks && was < 0:
			w.instruct(a)
		}
	}
	return nil
}

// request shows the whole call: what is cut or hidden could be what matters.
func request(a model.Approval) string {
	var details struct{ Tool string }
	_ = json.Unmarshal(a.Details, &details)
	wish := "use " + details.Tool + " on"
	if details.Tool == connectors.Shell {
		wish = "run"
	}
	return fmt.Sprintf("%s wants to %s:\n%s", a.AgentName, wish, terminal.Indent("    ", terminal.Visible(a.Body)))
}

func (w *waitingCalls) instruct(a model.Approval) {
	w.out.Remark("%s\nAllow:  agentco approval approve %s\nDeny:   agentco approval deny %[2]s", request(a), a.ID)
}

const choices = `Allow it? y = once, a = always, n = no (a reason may follow, as in "n use yarn")`

func (w *waitingCalls) prompt(a model.Approval) {
	w.out.Remark("%s\n%s", request(a), choices)
	if !w.listening {
		w.listening = true
		go w.listen()
	}
}

func (w *waitingCalls) listen() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		w.answer(lines.Text())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.asks = false
	for _, a := range w.pending {
		w.instruct(a)
	}
}

func (w *waitingCalls) answer(typed string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) == 0 {
		return
	}
	word, reason, _ := strings.Cut(strings.TrimSpace(typed), " ")
	answer := model.Answer{Text: reason}
	word = strings.TrimRight(strings.ToLower(word), ",:.")
	switch {
	case word == "n" || word == "no":
		answer.Decision = model.DecisionDeny
	// A sentence that merely starts with "a" must not allow anything.
	case reason == "" && (word == "y" || word == "yes"):
		answer.Decision = model.DecisionApprove
	case reason == "" && (word == "a" || word == "always"):
		answer.Decision = model.DecisionAlways
	default:
		w.out.Remark("%s", choices)
		return
	}
	if _, err := client.Post[model.Approval](w.ctx, w.api, "/approvals/"+w.pending[0].ID+"/answer", answer); err != nil {
		w.out.Remark("%v", err)
	}
}
