package sessions

import (
	"slices"

	"github.com/agentco/agentco/db/model"
)

// ReplyPrompt returns what an agent is told when it is woken by a mention, a
// message, a blocked task of one of its reports, or its heartbeat.
func ReplyPrompt(a model.Assignment) string {
	var p page
	p.introduce(a)
	p.add("# How to reply")
	p.add("In this run you can read, but not change files or run commands. For work that needs doing, use `create_task`.")
	p.sandbox(a)
	p.notes(a.Notes)
	if a.Task.ID != "" {
		p.add("# Task %s (%s): %s", a.Task.Key, a.Task.Status, line(a.Task.Title, maxName))
		p.addIf("", excerpt(a.Task.Description, maxComment))
		p.list("Acceptance criteria", criteriaOf(a.Task.Criteria, 1000))
		p.related(a.Related)
		p.comments("Comments", a.Comments)
	}
	if channel := a.Call.Channel; channel != nil {
		if channel.Direct() {
			p.add("# A direct conversation")
		} else {
			p.add("# The channel %s", line(channel.Label(), maxName))
		}
		p.addIf("", excerpt(channel.Description, maxBackground))
		for _, message := range a.Call.Messages {
			p.add("From %s:\n%s", speaker(message.Author, message.AuthorName), excerpt(message.Body, maxSpeechBytes))
		}
	}
	p.add("# Why you were woken")
	caused := func(cause model.WakeCause) bool {
		return slices.ContainsFunc(a.Call.Wakes, func(w model.Wake) bool { return w.Cause == cause })
	}
	if caused(model.WakeBlocked) && a.Task.BlockedReason != nil {
		p.add("This task of an agent that reports to you is blocked:\n%s", excerpt(*a.Task.BlockedReason, maxBackground))
		p.add("Find out why, and advise: the task's next run reads your answer. Only the person can resume it. " +
			"If it should go on, with the same agent or another, say so with `propose_resume`.")
	}
	if caused(model.WakeHeartbeat) {
		p.add("It is your regular look at what is new. Act only on what needs you, which may be nothing.")
	}
	if slices.ContainsFunc(a.Call.Wakes, func(w model.Wake) bool { return w.Cause == model.WakeMention && w.Note == "" }) {
		p.add("You were addressed above. Answer what is new for you.")
	}
	p.news(a.Call.Wakes)
	if a.Task.ID != "" || a.Call.Channel != nil {
		p.add("Your last message is posted there as your answer. An agent is woken by it only if you write an @ before its name, " +
			"which costs money: do that only if it must act.")
	}
	p.limits(a)
	return p.String()
}

// news adds what some wakes have to tell, such as the person's answers.
func (p *page) news(wakes []model.Wake) {
	var texts []string
	for _, wake := range wakes {
		if wake.Note != "" {
			texts = append(texts, excerpt(wake.Note, maxComment))
		}
	}
	shown := fitting(texts, maxComments)
	for _, text := range shown {
		p.add("%s", text)
	}
	p.leftOut("Further news", len(texts)-len(shown))
}
