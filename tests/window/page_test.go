//go:build linux

package window_test

import (
	"slices"
	"testing"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// addTask makes a task with the key that opens the form. Nothing outside the
// window tells when the page has loaded, so it types until the task is there.
func addTask(d *desk, c *harness.Company, key, title string) {
	var typed time.Time
	harness.Until(d.T, "the task "+title, func() bool {
		if slices.ContainsFunc(harness.List[model.Task](c, c.Path("tasks")), func(task model.Task) bool { return task.Title == title }) {
			return true
		}
		if time.Since(typed) > time.Second {
			d.xdotool("key", "Escape", key, "sleep", "0.5", "type", title+"\r")
			typed = time.Now()
		}
		return false
	})
}

func TestTaskIsCreatedByKeyboard(t *testing.T) {
	d := newDesk(t)
	d.Start()
	c := d.NewCompany()
	d.Terminate()
	d.open()

	addTask(d, c, "c", "Write the manual")
}
