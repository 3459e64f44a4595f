package folders

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

func TestADiffOfCheckpointsLeavesOutRunsThatHaveNone(t *testing.T) {
	last := model.Run{Origin: "/repo", BaseCommit: "c", EndCommit: "d"}
	runs := []model.Run{{Origin: "/elsewhere", BaseCommit: "x", EndCommit: "y"}, {Origin: "/repo", BaseCommit: "a", EndCommit: "b"}, {Origin: "/repo", BaseCommit: "b"}, last}
	found, err := recorded(runs, last)
	require.NoError(t, err)
	require.Equal(t, []workspace.Span{{From: "a", To: "b"}, {From: "c", To: "d"}}, found.spans)
}

func TestADiffThatCannotBeMadeSaysWhy(t *testing.T) {
	_, err := recorded(nil, model.Run{})
	require.ErrorContains(t, err, "not a git repository")
	_, err = recorded(nil, model.Run{Origin: "/repo", Pruned: true})
	require.ErrorContains(t, err, "the days for which transcripts are kept")
}
