package connectors

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func turnsAt(progress *Progress) *Turns {
	return Request{Reminder: "Submit.", Progress: func() Progress { return *progress }}.Turns(func(Event) {})
}

func TestWhatFollowsATurn(t *testing.T) {
	server, subagent := Background{Commands: []string{"npm start"}}, Background{Subagents: []string{"Explore"}}
	for name, c := range map[string]struct {
		progress Progress
		open     Background
		want     Next
	}{
		"concluded":                   {Progress{Concluded: true}, Background{}, Next{}},
		"concluded, with a server":    {Progress{Concluded: true}, server, Next{}},
		"concluded, with a subagent":  {Progress{Concluded: true}, subagent, Next{Wait: true}},
		"silent":                      {Progress{}, Background{}, Next{Prompt: "Submit."}},
		"silent, with a command":      {Progress{}, server, Next{Wait: true}},
		"silent, with nothing to pay": {Progress{BudgetSpent: true}, Background{}, Next{}},
	} {
		assert.Equal(t, c.want, turnsAt(&c.progress).After(c.open), name)
	}
}

func TestAgentIsRemindedOnce(t *testing.T) {
	turns := turnsAt(&Progress{})
	assert.Equal(t, Next{Prompt: "Submit."}, turns.After(Background{}))
	assert.Equal(t, Next{}, turns.After(Background{}))
}

func TestAgentThatWaitsLongForACommandIsAskedOnceWhetherItMeansTo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, open := turnsAt(&Progress{}), Background{Commands: []string{"npm start"}}
		assert.Equal(t, Next{Wait: true}, turns.After(open))
		<-turns.CheckIn()
		assert.Contains(t, turns.After(open).Prompt, "still runs in the background: npm start")
		assert.Equal(t, Next{Wait: true}, turns.After(open))
		assert.Nil(t, turns.CheckIn())
		assert.Equal(t, Next{Prompt: "Submit."}, turns.After(Background{}), "that was not its reminder")
	})
}
