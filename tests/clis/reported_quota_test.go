//go:build unix

package clis_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
)

func TestCLIReportsTheQuotaOfItsSubscription(t *testing.T) {
	atOnce(t, []string{agentcli.Claude, agentcli.Codex}, func(t *testing.T, kind string) {
		soon := time.Unix(time.Now().Add(time.Hour).Unix(), 0)
		later := soon.Add(48 * time.Hour)
		provider := fakemodel.Start(t, fakemodel.Shell("true"), fakemodel.Text("Done."))
		provider.SetQuota(fakemodel.Quota{
			FiveHours: fakemodel.Window{UsedPercent: 12, ResetAt: soon},
			Week:      fakemodel.Window{UsedPercent: 57, ResetAt: later},
		})
		cli := agentcli.Subscribed(t, kind, provider)
		run := cli.Run(t, cli.Request(t, connectors.Auto))
		assert.Zero(t, run.Outcome)
		events := run.Of(connectors.EventQuota)
		require.Len(t, events, 1)
		assert.Equal(t, []connectors.QuotaWindow{
			{Name: "5 hours", Minutes: 300, UsedPercent: 12, ResetAt: soon},
			{Name: "week", Minutes: 10080, UsedPercent: 57, ResetAt: later},
		}, events[0].Quota)
	})
}
