package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestATaskWaitsFirstForWhatOnlyAPersonCanMend(t *testing.T) {
	for _, c := range []struct {
		obstacles model.Obstacles
		want      model.WaitKind
	}{
		{nil, model.WaitSlot},
		{model.Obstacles{model.AllRateLimited, model.NoAgent}, model.WaitAssignee},
		{model.Obstacles{model.OpenQuestion, model.AgentNotIdle}, model.WaitAgentPaused},
		{model.Obstacles{model.AgentBusy, model.OpenQuestion}, model.WaitAnswer},
		{model.Obstacles{model.OpenBlocker, model.UnapprovedPlan}, model.WaitPlan},
		{model.Obstacles{model.OpenBlocker, model.TaskOverBudget}, model.WaitBudget},
		{model.Obstacles{model.AgentOverBudget, model.EarlierA2ATask}, model.WaitBlockers},
		{model.Obstacles{model.AgentBusy, model.FolderHeld}, model.WaitFolder},
		{model.Obstacles{model.AgentOverBudget, model.CompanyInactive}, model.WaitCompany},
		{model.Obstacles{model.AgentBusy, model.AllRateLimited}, model.WaitRateLimit},
		{model.Obstacles{model.ProviderDown, model.SignedOut}, model.WaitSignIn},
		{model.Obstacles{model.AgentBusy, model.ProviderDown}, model.WaitProvider},
		{model.Obstacles{model.AgentBusy}, model.WaitAgent},
	} {
		assert.Equal(t, c.want, model.DecideWait(model.TaskTodo, c.obstacles), "%v", c.obstacles)
		assert.Empty(t, model.DecideWait(model.TaskBlocked, c.obstacles))
	}
}

func TestEveryKindOfWaitHasARule(t *testing.T) {
	// Only a merge waits for its target, its remote or its queue.
	kinds := []string{string(model.WaitSlot), string(model.WaitTarget), string(model.WaitRemote), string(model.WaitMergeQueue)}
	for _, rule := range model.WaitRules {
		kinds = append(kinds, string(rule.Wait))
	}
	assert.Subset(t, kinds, model.WaitKind("").Values())
}
