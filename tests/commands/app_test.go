//go:build unix

package commands_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestCommandsAtOnceStartOneAppThatShutdownCloses(t *testing.T) {
	s := newShell(t)
	require.Contains(t, s.ok("shutdown"), "not running")
	require.Equal(t, "agentco "+version.Number+"\n", s.ok("--version"))
	require.False(t, s.Home.Held())

	var jobs []job
	for n := range 4 {
		jobs = append(jobs, s.background("company", "add", fmt.Sprint("Company ", n)))
	}
	var remarks strings.Builder
	for _, j := range jobs {
		remarks.WriteString(j.exits(0).Stderr)
	}
	require.Contains(t, remarks.String(), "Started Agentco in the background")
	require.NoFileExists(t, s.Home.Path("serve.log.1"), "a second app was started")
	later := s.exits(0, "company", "list")
	require.Empty(t, later.Stderr)
	require.Equal(t, 4, strings.Count(later.Stdout, "Company "))

	s.ok("shutdown")
	require.False(t, s.Home.Held())
}

func TestTheBackgroundAppHoldsNoPipeOfItsStarter(t *testing.T) {
	s := newShell(t)
	read, write, err := os.Pipe()
	require.NoError(t, err)
	defer read.Close()
	cmd := s.Command(s.dir, "company", "list")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = write, write, []*os.File{write, write, write}
	require.NoError(t, cmd.Run())
	require.NoError(t, write.Close())
	var closed atomic.Bool
	go func() {
		_, _ = io.Copy(io.Discard, read)
		closed.Store(true)
	}()
	harness.Until(t, "the pipe to close", closed.Load)
	require.True(t, s.Home.Held())
}

func TestTheTokenGoesToNoOtherProgramOnTheOldPort(t *testing.T) {
	s := newShell(t)
	var leaked atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		leaked.CompareAndSwap(false, r.Header.Get("Authorization") != "")
		fmt.Fprint(w, `{"status":"ok","pid":1}`)
	}))
	defer other.Close()
	dir, err := home.At(string(s.Home))
	require.NoError(t, err)
	require.NoError(t, dir.Announce(home.Server{URL: other.URL, Token: "agc_old", PID: os.Getpid()}))
	s.Env = append(s.Env, "HTTP_PROXY="+other.URL)
	s.ok("company", "add", "Acme")
	require.False(t, leaked.Load())
}

func TestInsideARunCommandsUseItsTokenAndStartNoApp(t *testing.T) {
	s, c := inCompany(t)
	s.ok("company", "add", "Other")
	c.Script(fmt.Sprintf(`a=%q; $a task add Later; $a task comment $AGENTCO_TASK_ID Noted; $a shutdown; echo refused $?; `+
		gate+`$a task list; echo $? > status`, harness.Binary))
	task := c.Assign(harness.List[model.Agent](c, c.Path("agents"))[0])
	c.Said(task.ID, "refused 1")
	require.Equal(t, "Later", c.Task("ACME-2").Title)
	require.Equal(t, "Ada", harness.List[model.Comment](c, "/tasks/ACME-1/comments")[0].AuthorName)

	requireHas(t, s.ok("shutdown"), "ACME-1", "15m")
	c.Write("go", "")
	harness.Until(t, "the agent's command to end", func() bool { return c.Read("status") != "" })
	require.Equal(t, "1\n", c.Read("status"))

	s.Env = append(s.Env, "AGENTCO_RUN_ID=without-a-token")
	require.Contains(t, s.exits(1, "task", "list").Stderr, "AGENTCO_TOKEN")
	require.False(t, s.Home.Held())
}

func TestDoctorsAdviceOnAKeyOfTheCallerWorks(t *testing.T) {
	s, _ := inCompany(t)
	s.Env = append(s.Env, "ANTHROPIC_API_KEY=dummy-key-for-a-test")
	report := s.ok("doctor")
	require.NotContains(t, report, "dummy-key")
	_, advice, found := strings.Cut(report, "run: agentco ")
	require.True(t, found, report)
	s.ok(strings.Fields(advice)...)
	require.NotContains(t, s.ok("doctor"), "ANTHROPIC_API_KEY")
}

func TestAnAppThatCannotStartIsExplained(t *testing.T) {
	s := newShell(t, "AGENTCO_MAX_RUNS=many")
	require.Contains(t, s.exits(1, "task", "list").Stderr, `AGENTCO_MAX_RUNS is "many"`)
	report := jsonLines(t, s.exits(1, "doctor", "--json").Stdout)[0]
	require.Equal(t, false, report["ok"])
	require.Contains(t, fmt.Sprint(report["checks"]), "AGENTCO_MAX_RUNS")
}

func TestOpenPrintsALinkThatWorksOnceAndGivesTheBrowserAnother(t *testing.T) {
	s, c := inCompany(t)
	opener := fmt.Sprintf("#!/bin/sh\necho \"$1\" > %s/opened\n", c.Dir)
	c.Write("opener", opener)
	// Copied by a child: a file that this process had open for writing may be "busy" to exec.
	install := s.Command(c.Dir)
	install.Path, install.Args = "/bin/sh", []string{"sh", "-c", "chmod +x opener; cp opener xdg-open; cp opener open"}
	require.NoError(t, install.Run())
	s.Env = append(s.Env, harness.Path(c.Dir), "DISPLAY=:unused")

	printed := s.ok("open")
	harness.Until(t, "the browser to open", func() bool { return c.Read("opened") != "" })
	for _, link := range []string{c.Read("opened"), printed} {
		code := strings.TrimPrefix(strings.TrimSpace(link), s.URL+"/#link=")
		require.Equal(t, http.StatusCreated, s.As(code).Do("POST", "/browser-sessions", nil).Status)
		require.Equal(t, http.StatusUnauthorized, s.As(code).Do("POST", "/browser-sessions", nil).Status)
	}
}
