//go:build linux

package reviews_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestWorkThatMayHaveLinesOfAPrunedCommitWaitsForThePerson(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	takesItIn := holds("begun") + "git merge -q main; echo own >> a.txt; " + holds("merged")
	task := s.Assign(s.Script(byTurn(takesItIn, "true")), fields{"criteria": []fields{{"command": "true"}}})
	s.held(task, "begun")
	s.sh("echo leaked >> a.txt; git commit -qam Leak")
	s.release("begun")
	s.held(task, "merged")
	s.sh("git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now")
	s.release("merged")

	var merge model.Operation
	harness.Until(t, "the merge to end", func() bool {
		merge = harness.List[model.Operation](s, "/tasks/"+task.ID+"/operations")[0]
		return merge.Kind == model.KindMerge && merge.Status != model.OperationRunning
	})
	require.NotContains(t, s.Read("a.txt"), "leaked")
	require.Contains(t, merge.Detail, "Look through the diff")
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
}
