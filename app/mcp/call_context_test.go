package mcp

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAModelMayNameARecordByItsNameOrItsID(t *testing.T) {
	records := []named{{ID: "1", Name: "Ada"}, {ID: "2", Name: "Bo"}, {ID: "3", Name: "bo"}}
	for ref, want := range map[string]string{"ADA": "1", "3": "3"} {
		found, err := pick("agent", ref, records, named.identify)
		require.NoError(t, err)
		require.Equal(t, want, found.ID)
	}
	_, err := pick("agent", "Bo", records, named.identify)
	require.ErrorContains(t, err, "Use an id: 2, 3.")
	_, err = pick("agent", "Cy", records, named.identify)
	require.ErrorContains(t, err, "There are: Ada, Bo, bo.")
}

func TestALinkIsLeftAloneClearedOrLookedUp(t *testing.T) {
	find := func(ref string) (string, error) { return "id of " + ref, nil }
	body, err := linked(object{}, link{"projectId", "", find}, link{"parentId", none, find}, link{"assigneeAgentId", "Ada", find})
	require.NoError(t, err)
	require.Equal(t, object{"parentId": nil, "assigneeAgentId": "id of Ada"}, body)
}
