package limits_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker"
)

// counter returns a number that the kernel keeps of a process.
func counter(t *testing.T, pid int, file, name string) (value int64) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(text), name+":")
	_, err = fmt.Sscan(rest, &value)
	require.NoError(t, err)
	return value
}

func peakMegabytes(t *testing.T, pid int) int64 { return counter(t, pid, "status", "VmHWM") >> 10 }

func folderMegabytes(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, gone := entry.Info(); gone == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size >> 20
}

func TestEndlessAndBinaryOutputCostsBoundedMemoryAndDiskAndHoldsNobodyUp(t *testing.T) {
	c := start(t)
	launch := func(script string) model.Run {
		agent := c.Script("echo working; until [ -e "+c.Dir+"/go ]; do sleep 0.02; done; "+script, fields{"workspaceId": c.AddWorkspace(harness.TempDir(t)).ID})
		return c.Said(c.Assign(agent).ID, "working")
	}
	last := func(run model.Run) []model.Event {
		return harness.Get[model.History](c, "/runs/"+run.ID+"/history?tail=true&limit=1").Items
	}
	// A NUL is the byte that grows most in the journal.
	binary, oneLine := launch(`while :; do printf '\377\033['; head -c 300000 /dev/zero; echo; done`), launch("cat /dev/zero")
	chatter, noise := launch("yes"), launch("cat /dev/urandom >&2")
	floods := []model.Run{chatter, noise, binary, oneLine}
	c.Write("go", "")
	harness.Until(t, "every flood to have begun", func() bool {
		return !slices.ContainsFunc(floods, func(run model.Run) bool { return counter(t, *run.WorkerPID, "io", "rchar") < 64<<10 })
	})
	bystander := c.Settled(c.Assign(c.Script("seq 1000")).ID, model.TaskDone)
	assert.Len(t, c.Texts(bystander.ID), 1000)

	end := func(run model.Run) {
		peak := peakMegabytes(t, *run.WorkerPID)
		t.Logf("the worker of %s took at most %d MB", run.TaskKey, peak)
		assert.Less(t, peak, int64(100))
		harness.Post[model.Task](c, "/tasks/"+run.TaskID+"/stop", nil)
		assert.Equal(t, model.RunStopped, c.Settled(run.TaskID, model.TaskBlocked).Status)
	}
	end(chatter)
	end(noise)
	harness.Until(t, "a line as long as the limit of a whole run", func() bool { return counter(t, *oneLine.WorkerPID, "io", "rchar") > worker.MaxOutput })
	end(oneLine)

	before := folderMegabytes(string(c.Home)) - folderMegabytes(c.Home.Path("runs"))
	harness.Until(t, "the output to reach its limit", func() bool {
		return strings.Contains(last(binary)[0].Text, "has reached the limit of 1000000 events or 256 MB")
	})
	full, read := last(binary), counter(t, *binary.WorkerPID, "io", "rchar")
	harness.Until(t, "the agent to go on", func() bool { return counter(t, *binary.WorkerPID, "io", "rchar") > read+3<<20 })
	assert.Equal(t, full, last(binary), "nothing more is stored")
	grown := folderMegabytes(string(c.Home)) - before
	assert.Less(t, grown, int64(2*worker.MaxOutput>>20))

	end(binary)
	assert.Contains(t, string(c.Do("GET", "/runs/"+binary.ID+"/history?q=left+out", nil).Body), "events were left out")
	peak := peakMegabytes(t, c.PID())
	t.Logf("the app took at most %d MB, and the run at its limit %d MB of disk", peak, grown)
	assert.Less(t, peak, int64(300))
	c.RequireHealthy()
}
