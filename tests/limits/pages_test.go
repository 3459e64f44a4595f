//go:build unix

package limits_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// pageSizes reads a list to its end, and returns how many items each page had. No item may come twice.
func pageSizes(c *harness.Company, path string) (sizes []int) {
	seen := map[any]bool{}
	for after := new(""); after != nil; {
		page := harness.Get[model.List[fields]](c, path+"&after="+url.QueryEscape(*after))
		for _, item := range page.Items {
			require.False(c.T, seen[item["id"]], "%s has %v twice", path, item["id"])
			seen[item["id"]] = true
		}
		sizes, after = append(sizes, len(page.Items)), page.Next
	}
	return sizes
}

func TestPageOfLargeItemsEndsEarlyAndLosesNone(t *testing.T) {
	c := start(t)
	large := strings.Repeat(" ", 800_000) + "parser"
	for n := range 4 {
		title := fmt.Sprint("Blocked ", n)
		if n%2 == 0 {
			title += " in the parser"
		}
		harness.Post[model.Task](c, c.Path("tasks"), fields{"title": title, "status": "blocked", "description": large})
		harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Unassigned", "status": "todo", "description": large})
	}
	assert.Equal(t, []int{3, 3, 2}, pageSizes(c, c.Path("tasks?order=newest")))
	assert.Equal(t, []int{2, 2, 2, 2}, pageSizes(c, c.Path("tasks?limit=2")))
	assert.Equal(t, []int{3, 3, 2}, pageSizes(c, c.Path("tasks?q=parser")), "a search, which lists matching titles first")
	assert.Equal(t, []int{3, 2}, pageSizes(c, "/inbox?limit=100"))

	status := harness.Get[model.Status](c, "/status")
	assert.Len(t, status.Inbox.Items, 3)
	assert.Equal(t, 5, status.Inbox.Total)
	unassigned := harness.List[model.InboxItem](c, "/inbox")[4]
	assert.Len(t, unassigned.TaskIDs, 4)
	assert.Len(t, unassigned.Tasks, 3)

	listed := c.Exec(c.Dir, "task", "list")
	assert.Equal(t, 4, strings.Count(listed.Stdout, "Unassigned"), listed.Stderr)
}
