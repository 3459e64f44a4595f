//go:build unix

package clis_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// finish resumes a task, and has the CLI write a file and print its environment, on a prompt of 300 KB.
func (r rig) finish(task model.Task) model.Run {
	t := r.T
	var description strings.Builder
	for n := 0; description.Len() < 300<<10; n++ {
		fmt.Fprintf(&description, "Line %d has \"quotes\", $dollars, `ticks`, a \\ and ünïcödé.\n", n)
	}
	note := fakemodel.Write(filepath.Join(r.Dir, "note.txt"), "hello\n")
	note.Thinking, note.Text = "A note is needed.", "I will write it."
	r.provider.Script(note, fakemodel.Shell("env > env.txt; grep dummy-key env.txt"), submits("A note."), fakemodel.Text("The note is written."))
	harness.Patch[model.Task](r, "/tasks/"+task.ID, fields{"description": description.String()})
	r.resume(task)
	run := r.Settled(task.ID, model.TaskDone)

	assert.True(t, r.lastRequest().Contains(strings.ReplaceAll(strings.TrimSpace(description.String()), "\n", "\n> ")), "the prompt arrives whole")
	assert.Equal(t, "hello\n", r.Read("note.txt"))
	assert.Equal(t, "The note is written.", run.Result)
	r.requireUsage(run, 4)

	var types []string
	events := r.History(run.ID, "thinking", "text", "tool_call", "tool_result", "error")
	for _, event := range events {
		types = append(types, event.Type)
	}
	require.Equal(t, []string{"thinking", "text", "tool_call", "tool_result", "tool_call", "tool_result", "tool_call", "tool_result", "text"}, types)
	assert.Equal(t, filepath.Join(r.Dir, "note.txt"), events[2].Text)
	assert.Contains(t, events[4].Text, "grep dummy-key")
	for _, call := range []int{2, 4} {
		assert.Equal(t, events[call].CallID, events[call+1].CallID)
		assert.False(t, events[call+1].IsError)
	}
	assert.True(t, r.lastRequest().Contains(agentcli.Key), "the tool printed the key")
	assert.Contains(t, events[5].Text, " removed]")
	return run
}

// requireKeysStayedPut looks for the bound key in the data folder, and for the unbound one in the CLI.
func (r rig) requireKeysStayedPut() {
	t := r.T
	assert.Contains(t, r.Read("env.txt"), "AGENTCO_RUN_ID=")
	assert.NotContains(t, r.Read("env.txt"), unboundKey)
	for _, request := range r.provider.Requests() {
		assert.Contains(t, fmt.Sprint(request.Header), agentcli.Key)
	}

	r.Terminate()
	var holders []string
	require.NoError(t, filepath.WalkDir(string(r.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(read(t, path), agentcli.Key) {
			holders = append(holders, entry.Name())
		}
		return err
	}))
	assert.Equal(t, []string{"secrets.json"}, holders)
	assert.NotContains(t, r.Log(), agentcli.Key)
}
