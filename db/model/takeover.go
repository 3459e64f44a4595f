package model

import (
	"fmt"
	"strings"
)

// PersonName stands for the agent's name in the run of a takeover.
const PersonName = "You"

// HandBackTo says how a task goes on after a takeover.
//
//agentco:enum
type HandBackTo string

// With HandBackToAgent its agent carries on, and with HandBackToReview the work counts as submitted.
const (
	HandBackToAgent  HandBackTo = "agent"
	HandBackToReview HandBackTo = "review"
)

// HeldInWords is the reason of a task that is taken over.
func HeldInWords(taskKey string) string {
	return fmt.Sprintf(`You have taken it over. Work on it with "agentco task takeover %s" or in your editor. `+
		`Then let the agent go on, or send it to review: on its page, or with "agentco task hand-back %[1]s --to agent" or "--to review".`, taskKey)
}

// RefuseIfTakenOver keeps anything but a hand-back from moving a task that the person holds.
func (task Task) RefuseIfTakenOver() error {
	if !task.TakenOver {
		return nil
	}
	return Errorf(Conflict, `%s is taken over. Hand it back first: on its page, or with "agentco task hand-back %[1]s".`, task.Key)
}

// TakeoverInWords tells agents and reviewers of a takeover. changed is nil if no record of the files was kept.
func TakeoverInWords(changed []string) string {
	const mostFiles = 50
	const what = "The person took this task over, and has handed it back. "
	const advice = "Read the files again before you change them, and keep what the person did."
	switch {
	case changed == nil:
		return what + "They may have changed files. " + advice
	case len(changed) == 0:
		return what + "They changed no file."
	}
	var list []string
	for _, path := range changed[:min(len(changed), mostFiles)] {
		list = append(list, OneLine(path, 300))
	}
	if len(changed) > mostFiles {
		list = append(list, fmt.Sprintf("and %d more", len(changed)-mostFiles))
	}
	return what + advice + " They changed:\n\n" + Indented(strings.Join(list, "\n"))
}
