package sessions

import (
	"slices"

	"github.com/agentco/agentco/db/model"
)

// What a fresh session is told of a conversation is bounded: each message and answer, and all of them.
const (
	maxSpeechBytes       = 8 << 10
	maxConversationBytes = 48 << 10
)

// conversation tells the agent of a task that came over A2A what went before it. A CLI that resumes its session knows.
func (p *page) conversation(a model.Assignment) {
	if a.Task.ContextID == nil {
		return
	}
	p.add("The task below is a message from another program. What you submit is its answer, so put the whole answer there.")
	if len(a.Earlier) == 0 {
		return
	}
	if a.Session.CLISessionID == "" {
		p.add("# The conversation so far")
		for _, exchange := range retold(a.Earlier) {
			p.add("%s", exchange)
		}
	}
	if last := a.Earlier[len(a.Earlier)-1]; last.Handoff != "" && a.Previous == nil {
		p.add("The work on the message before this one, %s, was cut short. This is how far it got:\n%s", last.Key, quote(last.Handoff))
	}
}

// retold returns as many of the last exchanges as fit, oldest first.
func retold(exchanges []model.Exchange) (texts []string) {
	room := maxConversationBytes
	for _, e := range slices.Backward(exchanges) {
		text := "You were sent, as " + e.Key + ":\n" + quote(clip(e.Message, maxSpeechBytes)) + "\n\n"
		if e.Result == "" {
			text += "You gave no answer, and it is " + string(e.Status) + "."
		} else {
			text += "You answered:\n" + quote(clip(e.Result, maxSpeechBytes))
		}
		room -= len(text)
		if room < 0 {
			texts = append(texts, "Earlier messages are left out.")
			break
		}
		texts = append(texts, text)
	}
	slices.Reverse(texts)
	return texts
}
