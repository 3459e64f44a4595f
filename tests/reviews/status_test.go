//go:build unix

package reviews_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestTheStatusTellsATroubledNightAsItWas(t *testing.T) {
	s := unattended(t, fields{"checkCommand": `! test -e wrong && { ! test -e flaky || ! mkdir "$SHARED/flaked"; }`})
	merges := func(script string) { s.rests(s.Assign(s.Script(script), passes), model.TaskDone) }
	merges("touch flaky")
	merges(byTurn("touch wrong", "rm wrong; touch right"))

	killed := s.Assign(s.Script(hangsAt("work", "1")+"touch new", fields{"autoResume": true}), passes)
	run, _ := s.held(killed, "hanging")
	harness.Kill(t, *run.WorkerPID)
	harness.Until(t, "the merge", func() bool { return s.Task(killed.ID).Status == model.TaskDone })

	conflicting := s.Assign(s.Script(byTurn("echo agent > a.txt; "+holds("editing"), "echo both > a.txt")), passes)
	s.held(conflicting, "editing")
	s.Write("a.txt", "person\n")
	s.commit()
	s.release("editing")
	s.rests(conflicting, model.TaskDone)

	// What the person has mended has not healed by itself.
	helped := s.rests(s.Assign(s.Script(byTurn("exit 1", "true"))), model.TaskBlocked)
	s.must(helped, "resume", nil)
	s.rests(helped, model.TaskDone)
	s.rests(s.Assign(s.Script("exit 3")), model.TaskBlocked)
	s.held(s.Assign(s.Script(holds("working"))), "working")

	var status model.Status
	require.NoError(t, json.Unmarshal([]byte(s.Exec(s.Dir, "status", "--json").Stdout), &status))
	assert.Equal(t, 4, status.Merged.Total)
	assert.Equal(t, "5", s.git("rev-list", "--count", "main^"), "four merges and the person's commit")
	assert.Equal(t, harness.Get[model.Inbox](s, "/inbox"), status.Inbox)
	healed := map[string][]string{}
	for _, line := range status.Healed {
		healed[line.Text] = line.TaskKeys
	}
	assert.Equal(t, map[string][]string{
		"The check failed, and passed when it was tried again.":               {"ACME-1"},
		"The check failed. The work went back to its agent, and then passed.": {"ACME-2"},
		"A run was interrupted. The work went on from where it was.":          {"ACME-3"},
		"The work could not be merged as it was. Its agent mended that.":      {"ACME-4"},
	}, healed)

	printed := s.Exec(s.Dir, "status").Stdout
	assert.Regexp(t, `(?s)Needs you \(1\)\n  ACME-6 .*agentco task resume ACME-6.*Merged \(4\)\n  ACME-4 .* into main.*without a merge \(1\)\n  ACME-5 .*Running \(1\)\n.*ACME-7`, printed)
	assert.Contains(t, s.Exec(s.Dir, "status", "--seen").Stdout, "Merged (4)")
	assert.Contains(t, s.Exec(s.Dir, "status").Stdout, "Nothing was merged.")
	assert.Contains(t, s.Exec(s.Dir, "status", "--since", "1h").Stdout, "Merged (4)")
}
