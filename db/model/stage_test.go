package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestEveryStageHasACompleteRow(t *testing.T) {
	var stages, steps []string
	for _, rule := range model.Stages {
		stages, steps = append(stages, string(rule.Stage)), append(steps, string(rule.Step))
		assert.NotEmpty(t, rule.Logged, "%s needs Logged", rule.Stage)
		if rule.Doer != model.ByCommand {
			continue
		}
		assert.True(t, rule.Step != "" && rule.Command != nil && rule.RunName != "", "%s needs a Step, a Command and a RunName", rule.Stage)
		assert.True(t, rule.Route != model.RouteMerge || rule.Failure != "", "%s needs a Failure", rule.Stage)
	}
	assert.Subset(t, stages, model.Stage("").Values())
	assert.Subset(t, append(steps, string(model.StepReply)), model.Step("").Values())
}

func TestARouteGoesThroughTheStagesThatAreNeeded(t *testing.T) {
	both := model.Workspace{WorkspaceFields: model.WorkspaceFields{SetupCommand: "npm ci", CheckCommand: "npm test"}}
	onlySetUp := model.Workspace{WorkspaceFields: model.WorkspaceFields{SetupCommand: "npm ci"}}
	for name, c := range map[string]struct {
		route model.Route
		facts model.StageFacts
		want  string
	}{
		"work":                     {model.RouteWork, model.StageFacts{}, "queued work"},
		"work in place of a run":   {model.RouteWork, model.StageFacts{ReplacesRun: true}, "queued rollback work"},
		"nothing to review":        {model.RouteReview, model.StageFacts{Workspace: both, FreshFolder: true}, ""},
		"a shared folder":          {model.RouteReview, model.StageFacts{Workspace: both, Unchecked: true, NextCriterion: "true"}, "check criteria"},
		"only a reviewer":          {model.RouteReview, model.StageFacts{Workspace: both, FreshFolder: true, SentencesPending: true, HasReviewer: true}, "review"},
		"sentences, nobody to ask": {model.RouteReview, model.StageFacts{SentencesPending: true}, ""},
		"a whole review": {
			model.RouteReview, model.StageFacts{Workspace: both, FreshFolder: true, NextCriterion: "true", SentencesPending: true, HasReviewer: true},
			"setup criteria review",
		},
		"a plain merge":         {model.RouteMerge, model.StageFacts{ChangesTarget: true}, "merge commit land"},
		"a set-up for nothing":  {model.RouteMerge, model.StageFacts{ChangesTarget: true, Workspace: onlySetUp}, "merge commit land"},
		"a set-up for hooks":    {model.RouteMerge, model.StageFacts{ChangesTarget: true, Workspace: onlySetUp, HasHooks: true}, "merge setup hooks commit land"},
		"a whole merge":         {model.RouteMerge, model.StageFacts{ChangesTarget: true, Workspace: both, HasHooks: true}, "merge setup hooks check commit land"},
		"joining a group":       {model.RouteMerge, model.StageFacts{ChangesTarget: true, Workspace: both, JoinsGroup: true}, "merge commit grouped land"},
		"checking a group":      {model.RouteMerge, model.StageFacts{ChangesTarget: true, Workspace: both, HasHooks: true, Committed: true}, "merge setup check land"},
		"a merge of no changes": {model.RouteMerge, model.StageFacts{Workspace: both, HasHooks: true}, "merge land"},
	} {
		var visited []string
		for stage := model.StageAfter(c.route, "", c.facts); stage != ""; stage = model.StageAfter(c.route, stage, c.facts) {
			require.False(t, slices.Contains(visited, string(stage)), "%s comes to %s twice", name, stage)
			visited = append(visited, string(stage))
			c.facts.SentencesPending = c.facts.SentencesPending && stage != model.StageReview
			if stage == model.StageCriteria {
				c.facts.NextCriterion = ""
			}
		}
		assert.Equal(t, c.want, strings.Join(visited, " "), name)
	}
}

func TestCriteriaRepeatWhileOneIsLeft(t *testing.T) {
	require.Equal(t, model.StageCriteria, model.StageAfter(model.RouteReview, model.StageCriteria, model.StageFacts{NextCriterion: "true"}))
}

func TestAStageOnTwoRoutesHasTheRowOfItsOperation(t *testing.T) {
	require.Equal(t, model.RouteReview, model.Operation{Kind: model.KindWork, Stage: model.StageSetup}.Rule().Route)
	require.Equal(t, model.RouteMerge, model.Operation{Kind: model.KindRevert, Stage: model.StageSetup, MergeCommit: "c"}.Rule().Route)
	require.Equal(t, model.RouteMerge, model.Operation{Kind: model.KindMerge, Stage: model.StageCheck, MergeCommit: "c"}.Rule().Route)
	// Accepted work in a shared folder has no merged result.
	require.Equal(t, model.RouteReview, model.Operation{Kind: model.KindMerge, Stage: model.StageCheck}.Rule().Route)
}
