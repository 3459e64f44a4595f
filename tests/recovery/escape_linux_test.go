package recovery_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// escapers leave the group, the session, their parent and the environment behind, and ignore polite signals.
const escapers = `
	loop='trap "" TERM HUP INT; echo $$ > $0; while :; do echo x >> written; sleep 0.01; done'
	sh -c "$loop" child >/dev/null 2>&1 &
	setsid sh -c "$loop" session >/dev/null 2>&1 &
	(setsid sh -c "$loop" orphan >/dev/null 2>&1 &)
	(env -i PATH="$PATH" setsid sh -c "$loop" bare >/dev/null 2>&1 &)
	echo $$ > pid; echo working; ` + gate

func TestNoProcessOutlivesItsRun(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*harness.Company, model.Task, model.Run){
		"normal exit":   func(c *harness.Company, _ model.Task, _ model.Run) { c.Write("go", "") },
		"stop":          func(c *harness.Company, task model.Task, _ model.Run) { stop(c, task) },
		"agent killed":  func(c *harness.Company, _ model.Task, _ model.Run) { processIn(c, "pid").Signal(os.Kill) },
		"worker killed": func(c *harness.Company, _ model.Task, run model.Run) { harness.Kill(c.T, *run.WorkerPID) },
		"app and worker killed": func(c *harness.Company, _ model.Task, run model.Run) {
			c.Kill()
			harness.Kill(c.T, *run.WorkerPID)
			c.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, "AGENTCO_STOP_GRACE=200ms")
			task := c.Assign(c.Script(escapers))
			run := c.Said(task.ID, "working")
			var escaped []proctree.ID
			for _, file := range []string{"child", "session", "orphan", "bare"} {
				escaped = append(escaped, processIn(c, file))
			}
			// The next holder of the folder fails if anything else still writes there.
			next := c.Assign(c.Script(`before=$(wc -c < written); sleep 0.2; [ "$before" = "$(wc -c < written)" ]`))
			require.Equal(t, model.WaitFolder, next.Waiting.For)

			end(c, task, run)

			c.Settled(next.ID, model.TaskDone)
			for _, id := range escaped {
				require.False(t, id.Alive())
			}
		})
	}
}

// relay is a process that starts its successor and exits, for as long as its file is there.
const relay = `echo 'echo x >> written; sh ./relay &' > relay; `

func TestProcessThatKeepsForkingAndExitingEndsWithItsRun(t *testing.T) {
	for name, test := range map[string]struct {
		start string
		end   func(*harness.Company, model.Task, model.Run)
	}{
		"normal exit":   {"setsid sh", func(c *harness.Company, _ model.Task, _ model.Run) { c.Write("go", "") }},
		"stop":          {"setsid sh", func(c *harness.Company, task model.Task, _ model.Run) { stop(c, task) }},
		"worker killed": {"sh", func(c *harness.Company, _ model.Task, run model.Run) { harness.Kill(c.T, *run.WorkerPID) }},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, "AGENTCO_STOP_GRACE=200ms")
			t.Cleanup(func() { _ = os.Remove(filepath.Join(c.Dir, "relay")) })
			task := c.Assign(c.Script(relay + test.start + ` ./relay >/dev/null 2>&1; echo working; ` + gate))
			run := c.Said(task.ID, "working")
			next := c.Assign(c.Script(`before=$(wc -c < written); sleep 0.2; [ "$before" = "$(wc -c < written)" ]`))

			test.end(c, task, run)

			c.Settled(next.ID, model.TaskDone)
		})
	}
}
