package recovery_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// orphans have no environment, and lose their parents at once. One stays in the agent's session. The other
// is in the session of a shell that has gone, as after a CLI's tool call. That shell waits until the worker
// has noted it.
const orphans = `
	(env -i /bin/sh -c 'echo $$ > near; exec /bin/sleep 600' >/dev/null 2>&1 &)
	/usr/bin/perl -MPOSIX -e 'setsid; exec @ARGV' /bin/sh -c '
		until grep -qs "\"pid\":$$," "$RUNS"/*/lineage; do sleep 0.01; done
		(env -i /bin/sh -c "echo \$\$ > far; exec /bin/sleep 600" >/dev/null 2>&1 &)'
	echo $$ > pid; echo working; ` + gate

func TestOrphansWithoutAMarkerEndWithTheirRun(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		end    func(*harness.Company, model.Run)
		status model.TaskStatus
	}{
		"normal exit":   {func(c *harness.Company, _ model.Run) { c.Write("go", "") }, model.TaskDone},
		"agent killed":  {func(c *harness.Company, _ model.Run) { processIn(c, "pid").Signal(os.Kill) }, model.TaskBlocked},
		"worker killed": {func(c *harness.Company, run model.Run) { harness.Kill(c.T, *run.WorkerPID) }, model.TaskBlocked},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			task := c.Assign(c.Script("export RUNS='" + c.Home.Path("runs") + "'" + orphans))
			run := c.Said(task.ID, "working")
			near, far := processIn(c, "near"), processIn(c, "far")

			test.end(c, run)

			c.Settled(task.ID, test.status)
			require.False(t, near.Alive())
			require.False(t, far.Alive())
		})
	}
}
