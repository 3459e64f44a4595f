package codex

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
)

// work is what a run has under way. A turn can end while its subagents and
// commands go on, and Codex does not wake the model when they end.
type work struct {
	// inTurn is set during a turn of the agent itself, and failure if its last one ended badly.
	inTurn  bool
	failure error
	// answered is set while the agent's latest step is a message, and not a tool call.
	answered bool
	// calls has the open tool calls of all threads, by id.
	calls map[string]item
	// subagents maps the threads of the working subagents to their names. names does so for those that
	// have ended too.
	subagents, names map[string]string
	// inBackground has the agent's own calls that were still open when its model went on.
	inBackground map[string]bool
	// dropped has the calls that an interruption has ended, and that have been given a result.
	dropped map[string]bool
	// ended names the subagents and the commands in the background that have ended, and that the agent has not been told of.
	ended []string
	// outages has the threads whose model call is failing. gaveUp is set once one of them has ended the run.
	outages map[string]outage
	gaveUp  error
}

func newWork() work {
	return work{
		calls: map[string]item{}, subagents: map[string]string{}, names: map[string]string{},
		inBackground: map[string]bool{}, dropped: map[string]bool{}, outages: map[string]outage{},
	}
}

// startSubagent notes that a subagent's thread is at work. Codex reports that twice, in either order:
// by the thread's first turn, and by an item of the parent, which has the name.
func (w *work) startSubagent(thread, name string) {
	w.names[thread] = cmp.Or(name, w.names[thread], "a subagent")
	w.subagents[thread] = w.names[thread]
}

// nameSubagent is startSubagent for the parent's item. That may come after the subagent has ended, and
// must not bring it back.
func (w *work) nameSubagent(thread, name string) {
	if w.names[thread] == "" || w.subagents[thread] != "" {
		w.startSubagent(thread, name)
	}
}

func (w *work) endSubagent(thread string) {
	if name := w.subagents[thread]; name != "" {
		w.ended = append(w.ended, name)
		delete(w.subagents, thread)
	}
}

// moveCallsToBackground is called when the model goes on, so that any call that is still open runs in
// the background.
func (w *work) moveCallsToBackground() {
	for id := range w.calls {
		w.inBackground[id] = true
	}
}

func (w *work) background() connectors.Background {
	open := connectors.Background{Subagents: slices.Sorted(maps.Values(w.subagents))}
	for _, call := range w.calls {
		if call.Type == "commandExecution" {
			open.Commands = append(open.Commands, script(call.Command))
		}
	}
	slices.Sort(open.Commands)
	return open
}

// converse runs turns until the work has ended.
func (c *conversation) converse() error {
	turns := c.req.Turns(c.emit)
	for prompt := c.req.FirstMessage(); ; {
		c.work.inTurn, c.steering.prompted, c.steering.sent = true, false, []*connectors.Message{prompt}
		params := object{"threadId": c.thread, "cwd": c.req.Dir, "input": inputOf(prompt)}
		if c.req.Effort != "" {
			params["effort"] = c.req.Effort
		}
		err := c.call("turn/start", params, &struct{}{})
		if err != nil {
			return err
		}
		prompt, err = c.nextPrompt(turns)
		if err != nil || prompt == nil {
			return err
		}
	}
}

func textInput(text string) []object { return []object{{"type": "text", "text": text}} }

// nextPrompt waits until the agent needs another turn, or else until the run is over.
func (c *conversation) nextPrompt(turns *connectors.Turns) (*connectors.Message, error) {
	for {
		for c.work.inTurn {
			c.steer()
			if _, err := c.handleNext(nil); err != nil {
				return nil, err
			}
		}
		if c.work.failure != nil {
			return nil, c.work.failure
		}
		if comments := c.commentsAfterTurn(); comments != nil {
			return comments, nil
		}
		if ended := c.work.ended; len(ended) > 0 {
			c.work.ended = nil
			return &connectors.Message{Text: connectors.BackgroundEndedPrompt(ended)}, nil
		}
		if next := turns.After(c.work.background()); !next.Wait {
			return next.Message(), nil
		}
		if err := c.waitForBackground(turns.CheckIn()); err != nil {
			return nil, err
		}
	}
}

// waitForBackground returns when some of that work has ended, a turn has begun, the person has written,
// or it is time to check in.
func (c *conversation) waitForBackground(checkIn <-chan time.Time) error {
	for !c.work.inTurn && len(c.work.ended) == 0 {
		if woken, err := c.handleNext(checkIn); woken || err != nil {
			return err
		}
	}
	return nil
}

// handleNext handles one message, unless the deadline or a comment comes first. Its error ends the run.
func (c *conversation) handleNext(deadline <-chan time.Time) (woken bool, err error) {
	select {
	case <-deadline:
		return true, nil
	case <-c.req.Inbox.Changed():
		return true, nil
	case m, more := <-c.inbox:
		if !more {
			return false, errEnded
		}
		c.handle(m)
		return false, c.work.gaveUp
	}
}

func (c *conversation) turnStarted(n notification) {
	c.counter.turns[n.Turn.ID] = true
	if n.ThreadID != c.thread {
		c.work.startSubagent(n.ThreadID, "")
		return
	}
	c.work.inTurn, c.work.answered = true, false
}

func (c *conversation) turnCompleted(n notification) {
	if n.ThreadID != c.thread {
		c.work.endSubagent(n.ThreadID)
		return
	}
	c.work.inTurn, c.steering.turn = false, ""
	cutShort := c.steering.interrupted && n.Turn.Status == "interrupted"
	if cutShort {
		c.dropOpenCalls()
	}
	c.work.moveCallsToBackground()
	// Background work may have ended during the model's last call. An agent that has concluded need not be
	// told.
	if c.req.NeedsNoTurn() {
		c.work.ended = nil
	}
	switch {
	case cutShort:
		c.steering.unanswered = true
	case n.Turn.Status == "completed":
	case n.Turn.Status == "failed":
		c.work.failure = outcomeError{n.Turn.Error.outcome()}
	default:
		c.work.failure = errors.New("Codex stopped early: its turn was " + n.Turn.Status)
	}
}

func (c *conversation) itemStarted(n notification) {
	if n.ThreadID == c.thread {
		c.noteItem(n)
	}
	call, isCall := n.Item.call()
	if _, open := c.work.calls[n.Item.ID]; !isCall || open {
		return
	}
	n.Item.thread = n.ThreadID
	c.work.calls[n.Item.ID] = n.Item
	if n.ThreadID == c.thread {
		c.work.answered = false
	}
	c.emit(call)
}

func (c *conversation) itemCompleted(n notification) {
	i, own := n.Item, n.ThreadID == c.thread
	if c.work.dropped[i.ID] {
		return
	}
	if _, isCall := i.call(); isCall {
		c.itemStarted(n)
		delete(c.work.calls, i.ID)
		c.emit(i.result())
	}
	for _, thread := range i.startedThreads() {
		c.work.nameSubagent(thread, i.subagentName())
	}
	switch {
	case i.Type == "commandExecution" && own && c.work.inBackground[i.ID]:
		c.work.ended = append(c.work.ended, script(i.Command))
	case i.Type == "agentMessage" && own && i.Text != "":
		c.work.answered = true
		c.emit(connectors.Event{Type: connectors.EventText, Text: i.Text})
	case i.Type == "agentMessage" && i.Text != "":
		// A subagent's words are not the agent's answer.
		c.emit(connectors.Event{Type: connectors.EventThinking, Text: i.Text})
	case i.Type == "reasoning" && len(i.Summary) > 0:
		c.emit(connectors.Event{Type: connectors.EventThinking, Text: strings.Join(i.Summary, "\n\n")})
	}
}
