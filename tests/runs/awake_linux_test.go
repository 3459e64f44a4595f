package runs_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// inhibitScript plays systemd-inhibit. It refuses the locks that have a file "refuse-WHAT" beside
// it, and has a file "held-WHAT" there for as long as its command runs.
const inhibitScript = `#!/bin/sh
here=$(dirname "$0")
while [ "${1#--}" != "$1" ]; do
	case "$1" in --what=*) what=${1#--what=} ;; esac
	shift
done
if [ -e "$here/refuse-$what" ]; then echo "Failed to inhibit: Access denied" >&2; exit 1; fi
touch "$here/held-$what.$$"
"$@"
rm "$here/held-$what.$$"
`

const untilEnd = `echo ready; until [ -e end ]; do sleep 0.05; done`

// sleeper is an app with the default of keepAwake, whose PATH has the stand-in and not the real program.
type sleeper struct {
	*harness.Company
	folder string
}

func startSleeper(t *testing.T, refused ...string) sleeper {
	folder := harness.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "systemd-inhibit"), []byte(inhibitScript), 0o700))
	for _, what := range refused {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "refuse-"+what), nil, 0o600))
	}
	s := sleeper{start(t, harness.Path(folder), "AGENTCO_KEEP_AWAKE="), folder}
	t.Cleanup(func() {
		// Otherwise a stand-in could still be writing while its folder is removed.
		s.Terminate()
		s.awaitLocks()
	})
	return s
}

// awaitLocks waits until just these locks are held.
func (s sleeper) awaitLocks(want ...string) {
	s.T.Helper()
	harness.Until(s.T, "the locks to be ["+strings.Join(want, " ")+"]", func() bool {
		files, _ := filepath.Glob(filepath.Join(s.folder, "held-*"))
		return slices.EqualFunc(files, want, func(file, what string) bool { return strings.HasPrefix(filepath.Base(file), "held-"+what+".") })
	})
}

func (s sleeper) doctor() engine.Check {
	checks := s.RequireHealthy().Checks
	return checks[slices.IndexFunc(checks, func(check engine.Check) bool { return check.Name == "awake" })]
}

func TestTheComputerStaysAwakeWhileARunIsLive(t *testing.T) {
	s := startSleeper(t)
	assert.Equal(t, engine.Pass, s.doctor().Status)
	s.awaitLocks()
	task := s.Assign(s.Script(untilEnd))
	s.Said(task.ID, "ready")
	s.awaitLocks("sleep")

	s.Kill()
	s.awaitLocks()
	s.Start()
	s.awaitLocks("sleep")

	s.Write("end", "")
	s.Settled(task.ID, model.TaskDone)
	s.awaitLocks()
}

func TestTheSettingLetsTheComputerSleep(t *testing.T) {
	s := startSleeper(t)
	task := s.Assign(s.Script(untilEnd))
	s.awaitLocks("sleep")

	assert.Regexp(t, `keep-awake +no`, s.Exec(s.Dir, "settings", "edit", "--keep-awake=false").Stdout)
	s.awaitLocks()
	assert.Contains(t, s.doctor().Detail, "keepAwake is off")
	assert.Equal(t, model.TaskInProgress, s.Task(task.ID).Status)

	harness.Patch[any](s, "/settings", fields{"keepAwake": true})
	s.awaitLocks("sleep")
}

func TestTheComputerStaysAwakeWhileATaskWaitsForARateLimit(t *testing.T) {
	s := startSleeper(t)
	cli := agentcli.New(t, agentcli.Codex, fakemodel.Start(t, fakemodel.Fail(http.StatusTooManyRequests, time.Hour)))
	harness.Patch[clis.View](s, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
	task := s.Assign(s.Hire(fields{"connectorId": cli.Kind, "autonomy": "auto"}))
	require.Equal(t, new(model.ReasonRateLimited), s.Settled(task.ID, model.TaskTodo).Reason)

	// A new app has seen no run, so its lock can only be for the wait.
	s.Terminate()
	s.awaitLocks()
	s.Start()
	s.awaitLocks("sleep")
	assert.Len(t, s.Runs(task.ID), 1)

	harness.Patch[any](s, "/tasks/"+task.ID, fields{"status": model.TaskCancelled})
	s.awaitLocks()
}

func TestARefusedLockOnSleepFallsBackToOneOnIdleness(t *testing.T) {
	s := startSleeper(t, "sleep")
	check := s.doctor()
	assert.Equal(t, engine.Warn, check.Status)
	assert.Contains(t, check.Detail, "only idleness is held off")
	s.Assign(s.Script(untilEnd))
	s.awaitLocks("idle")
}

func TestRunsGoOnWhereTheComputerCannotBeKeptAwake(t *testing.T) {
	s := startSleeper(t, "sleep", "idle")
	s.Settled(s.Assign(s.Script("true")).ID, model.TaskDone)
	assert.Contains(t, s.doctor().Detail, "systemd-inhibit failed: Failed to inhibit: Access denied.")

	require.NoError(t, os.Remove(filepath.Join(s.folder, "systemd-inhibit")))
	check := s.doctor()
	assert.Equal(t, engine.Warn, check.Status)
	assert.Contains(t, check.Detail, "systemd-inhibit is not on the PATH")
}
