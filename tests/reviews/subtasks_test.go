//go:build unix

package reviews_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// delegates is shell that makes a subtask, with more fields that each begin with a comma.
func delegates(to model.Agent, more string) string {
	return posts("/companies/$AGENTCO_COMPANY_ID/tasks", `{"title":"A part","parentId":"$AGENTCO_TASK_ID","assigneeAgentId":"`+to.ID+`"`+more+`}`)
}

func TestSubtasksGoIntoTheirParentsBranchAndReachThePersonAsOneChange(t *testing.T) {
	s := asPerson(t)
	s.hook("commit-msg", `echo ran >> "$SHARED/hooks"`)
	// Both change the same line, so the second has to resolve a conflict, unasked too.
	worker := func(name string) model.Agent {
		return s.Script("test -e frame && touch "+name+" && "+byTurn("echo by "+name+" > a.txt; "+holds("working"), "echo both > a.txt"), fields{"name": name})
	}
	one, two := worker("one"), worker("two")
	parent := s.Assign(s.Script(byTurn(delegates(one, "")+delegates(two, "")+holds("planning")+"touch frame", "cat one two > whole")))
	s.held(parent, "planning")
	parts := harness.Get[model.List[model.Task]](s, s.Path("tasks?parentId="+parent.ID)).Items
	require.Equal(t, model.WaitParent, parts[0].Waiting.For)
	s.release("planning")
	for _, part := range parts {
		s.held(part, "working")
		require.Equal(t, "agentco/acme-1", *s.Task(part.ID).Target)
	}
	s.release("working")

	s.rests(parent, model.TaskInReview)
	require.Equal(t, 1, len(s.Runs(parts[0].ID))+len(s.Runs(parts[1].ID))-2, "one of them went back")
	require.Equal(t, ".gitignore a.txt", s.filesOn("main"))
	require.Regexp(t, `Merged \(2\)\n(  ACME-[23] .* into agentco/acme-1\n){2}`, s.Exec(s.Dir, "status").Stdout)
	require.Equal(t, []string{"modified a.txt", "added frame", "added one", "added two", "added whole"}, s.diff(parent))
	s.must(parent, "accept", nil)
	require.Equal(t, "2", s.git("rev-list", "--count", "main"))
	require.Equal(t, "both\n", s.Read("a.txt"))
	require.Equal(t, "ran\n", s.noted("hooks"))
	harness.Until(t, "the branches to go", func() bool { return s.git("branch") == "* main" })
}

func TestNothingReachesTheTargetPastTheParentsCriteria(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	helper, shared := s.Script("touch bad"), s.AddWorkspace(s.Dir)
	lead := s.Script(byTurn(delegates(helper, `,"baseBranch":"main"`)+delegates(helper, `,"workspaceId":"`+shared.ID+`"`), "true"))
	parent := s.rests(s.Assign(lead, fields{"criteria": []fields{{"command": "test ! -e bad"}}}), model.TaskInReview)
	require.Contains(t, s.Texts(s.Runs(parent.ID)[2].ID)[0], "Only the person sets a baseBranch")
	require.Equal(t, model.ReviewFailed, *parent.ReviewStatus)
	require.Equal(t, ".gitignore a.txt", s.filesOn("main"))
	require.Empty(t, s.git("status", "--porcelain"))
}

func TestNoAgentReviewsItsOwnWork(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	ada := s.Script("touch $AGENTCO_TASK_ID")
	requireRefusal(t, s.Do(http.MethodPost, s.Path("tasks"), fields{"title": "A", "assigneeAgentId": ada.ID, "reviewerAgentId": ada.ID}), model.Invalid, "its own work")

	taken := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Given to its reviewer", "reviewerAgentId": ada.ID})
	harness.Patch[model.Task](s, "/tasks/"+taken.ID, fields{"assigneeAgentId": ada.ID})
	delegated := s.Assign(s.Script(byTurn(delegates(ada, ""), "true")), fields{"reviewerAgentId": ada.ID})
	for _, task := range []model.Task{taken, delegated} {
		require.Equal(t, model.ReviewUndecided, *s.rests(task, model.TaskInReview).ReviewStatus)
		require.NotContains(t, s.steps(task), "review")
	}
}

func TestParentWithoutCriteriaIsAcceptedUnaskedOnlyIfAllItsWorkPassedAReview(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	helper := s.Script("touch $AGENTCO_TASK_ID; " + holds("working"))
	reviewed := delegates(helper, `,"criteria":[{"command":"true"}]`)
	lead := func(first, later string) model.Task {
		return s.Assign(s.Script(byTurn(first, later), fields{"autonomy": "auto"}))
	}
	joins := lead(reviewed, "true")
	harness.Until(t, "its subtask", func() bool { return s.noted("token") != "" })
	s.sh("touch meanwhile; git add .; git commit -qm Meanwhile")
	s.release("working")
	s.rests(joins, model.TaskDone)
	s.rests(lead(reviewed, "touch own"), model.TaskInReview)
	s.rests(lead(reviewed+delegates(helper, ""), "true"), model.TaskInReview)
}

func TestSubtaskWhoseParentWasClosedWaitsForThePerson(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	helper := s.Script("touch part; " + holds("working"))
	parent := s.Assign(s.Script("touch frame; "+delegates(helper, `,"criteria":[{"command":"true"}]`), fields{"autonomy": "auto"}))
	harness.Until(t, "its subtask", func() bool { return s.noted("token") != "" })
	harness.Patch[model.Task](s, "/tasks/"+parent.ID, fields{"status": "done"})
	s.release("working")
	s.must(s.rests(s.Task("ACME-2"), model.TaskInReview), "accept", nil)
	require.Equal(t, ".gitignore a.txt part", s.filesOn("main"))
	require.Regexp(t, `ACME-2 .* into main\n`, s.Exec(s.Dir, "status").Stdout)
}

func TestHeldParentGoesToReviewOnlyWithItsSubtasks(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	helper := s.Script("touch part; " + holds("working"))
	parent := s.Assign(s.Script("touch frame; "+delegates(helper, "")), fields{"criteria": []fields{{"command": "true"}}})
	harness.Until(t, "its subtask", func() bool { return s.noted("token") != "" })
	s.must(parent, "takeover", nil)
	toReview := fields{"to": model.HandBackToReview}
	requireRefusal(t, s.act(parent, "hand-back", toReview), model.Conflict, "ACME-1 cannot go to review while its subtask ACME-2 is open. Wait for that, cancel it, or hand ACME-1 back")
	require.True(t, s.Task(parent.ID).TakenOver)

	s.release("working")
	s.rests(s.Task("ACME-2"), model.TaskDone)
	s.must(parent, "hand-back", toReview)
	s.rests(parent, model.TaskDone)
	require.Equal(t, ".gitignore a.txt frame part", s.filesOn("main"))
}
