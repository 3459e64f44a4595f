//go:build unix

package mcp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestWhatARunLacksIsNotListedAndCanStillBeCalled(t *testing.T) {
	c := company(t)
	ada := held(c, c.Assign(c.Script(holds)), model.StepWork).connect()
	var flags []string
	for _, lack := range (model.Assignment{}).Lacks() {
		flags = append(flags, "--lacks="+string(lack))
	}
	lacking := serve(c.App, strings.Fields(c.Read(ada.run.ID+".env")), flags...)

	assert.ElementsMatch(t, ada.tools(), append(lacking.tools(), "get_org_chart", "list_channels", "read_messages", "request_budget", "save_note"))
	for _, field := range []string{`"checks"`, `"commitMessage"`, `"pullRequestTitle"`, `"pullRequestBody"`} {
		assert.Contains(t, ada.listing(), field)
		assert.NotContains(t, lacking.listing(), field)
	}
	assert.Contains(t, lacking.ok("get_org_chart", nil), `"name":"Ada"`)
	lacking.ok("submit_work", fields{"summary": "Done.", "commitMessage": "Greet"})
	assert.Regexp(t, `^error .*result`, lacking.call("submit_work", fields{"summary": "Done.", "result": "Done."}))
}

// listing returns the list of tools as JSON.
func (c caller) listing() string {
	tools, err := c.session.ListTools(c.t.Context(), nil)
	require.NoError(c.t, err)
	return string(model.PayloadOf(tools))
}
