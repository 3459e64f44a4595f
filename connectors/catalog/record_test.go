package catalog_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
)

var record = flag.Bool("record", false, "run the real CLIs and write their output to testdata")

const workspace = "/workspace"

// scene is a run whose output is kept in testdata, for each CLI.
type scene struct {
	autonomy connectors.Autonomy
	// after names the scene whose session this one resumes.
	after   string
	session string
	steps   func(dir string) []fakemodel.Step
}

func always(steps ...fakemodel.Step) func(string) []fakemodel.Step {
	return func(string) []fakemodel.Step { return steps }
}

var scenes = map[string]scene{
	"success": {steps: func(dir string) []fakemodel.Step {
		write := fakemodel.Write(dir+"/note.txt", "hello\n")
		write.Thinking, write.Text = "A note is needed.", "I will write it."
		return []fakemodel.Step{write, fakemodel.Shell("cat note.txt"), fakemodel.Text("The note is written.")}
	}},
	"resume":       {after: "success", steps: always(fakemodel.Text("It is still there."))},
	"denied":       {autonomy: connectors.Ask, steps: always(fakemodel.Escalated("touch made.txt"), fakemodel.Text("That is all."))},
	"unauthorized": {steps: always(fakemodel.Fail(http.StatusUnauthorized, 0))},
	"rate-limit":   {steps: always(fakemodel.Fail(http.StatusTooManyRequests, time.Hour))},
	"bad-request":  {steps: always(fakemodel.Fail(http.StatusBadRequest, 0))},
	"cut-stream":   {steps: always(fakemodel.Shell("true"), fakemodel.Cut("Half of an ans"))},
	"lost-session": {session: "11111111-2222-4333-8444-555555555555", steps: always()},
}

func (s scene) shape(req connectors.Request) connectors.Request {
	if s.autonomy != "" {
		req.Autonomy = s.autonomy
	}
	req.Session.ID = s.session
	return req
}

// recording is a scene's files: stdout, the exit, and OpenCode's server events.
type recording struct {
	stdout, events []byte
	exit           connectors.Exit
}

func fixture(kind, name, extension string) string {
	return filepath.Join("testdata", kind, name+extension)
}

func load(t *testing.T, kind, name string) recording {
	t.Helper()
	read := func(extension string) []byte {
		content, err := os.ReadFile(fixture(kind, name, extension))
		require.NoError(t, err, "record it with: go test ./connectors/catalog -record")
		return content
	}
	r := recording{stdout: read(".jsonl")}
	require.NoError(t, json.Unmarshal(read(".exit.json"), &r.exit))
	if kind == agentcli.OpenCode {
		r.events = read(".sse")
	}
	return r
}

// recordAll takes a real CLI through every scene and writes the fixtures.
func recordAll(t *testing.T, kind string) {
	server := fakemodel.Start(t)
	cli := agentcli.New(t, kind, server)
	base := cli.Request(t, connectors.Auto)
	if kind == agentcli.Claude {
		// Only a subscription is told when its limit ends.
		base.Program = base.Program.With("ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN="+agentcli.Key)
	}
	install, _, _ := strings.Cut(cli.Path, "/node_modules/")
	slug := strings.NewReplacer("/", "-", "_", "-").Replace
	scrub := strings.NewReplacer(
		base.ScratchDir, "/scratch", base.Dir, workspace, base.Dir[1:], workspace[1:], slug(base.Dir), slug(workspace),
		filepath.Dir(cli.Home), "/user", install, "/cli", server.URL, "http://model.test",
	).Replace
	require.NoError(t, os.MkdirAll(filepath.Join("testdata", kind), 0o755))

	sessions := map[string]connectors.Session{}
	for _, resumes := range []bool{false, true} {
		for name, s := range scenes {
			if resumes != (s.after != "") {
				continue
			}
			req := s.shape(base)
			if resumes {
				req.Session = sessions[s.after]
			}
			server.Script(s.steps(req.Dir)...)
			tap := &eventTap{Conversation: agentcli.Prepare(t, kind, req), t: t, dir: req.Dir}
			result := agentcli.Run(t, tap, req.Dir)
			sessions[name] = result.Session()
			exit, err := json.Marshal(result.Exit)
			require.NoError(t, err)
			// Claude Code's stream events repeat its messages piece by piece.
			stdout := regexp.MustCompile(`(?m)^.*"type":"stream_event".*\n`).ReplaceAll(result.Stdout, nil)
			files := map[string]string{".jsonl": string(stdout), ".exit.json": string(exit) + "\n"}
			if kind == agentcli.OpenCode {
				files[".sse"] = tap.events.String()
			}
			for extension, content := range files {
				require.NoError(t, os.WriteFile(fixture(kind, name, extension), []byte(scrub(content)), 0o644))
			}
		}
	}
}

// address is where a command tells OpenCode's server to listen, or empty for another CLI.
func address(command connectors.Command) string {
	for _, arg := range command.Args {
		if port, ok := strings.CutPrefix(arg, "--port="); ok {
			return "127.0.0.1:" + port
		}
	}
	return ""
}

// eventTap listens to OpenCode's server beside the connector.
type eventTap struct {
	connectors.Conversation
	t      *testing.T
	dir    string
	events bytes.Buffer
}

func (e *eventTap) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	var body io.ReadCloser = http.NoBody
	e.Conversation.Talk(stdin, stdout, func(event connectors.Event) {
		if host := address(e.Command()); host != "" && event.Type == connectors.EventSession {
			env := connectors.Program{Env: e.Command().Env}
			resp, err := http.Get(fmt.Sprintf("http://%s:%s@%s/event?directory=%s", //nolint:bodyclose // It is closed below.
				env.Getenv("OPENCODE_SERVER_USERNAME"), env.Getenv("OPENCODE_SERVER_PASSWORD"), host, e.dir))
			require.NoError(e.t, err)
			body = resp.Body
		}
		emit(event)
	})
	defer body.Close()
	_, _ = io.Copy(&e.events, body) // It ends with the process.
}

// serveEvents plays OpenCode's server. A retry's time is moved to an hour from now.
func serveEvents(t *testing.T, host string, events []byte) {
	listener, err := net.Listen("tcp", host)
	require.NoError(t, err)
	next := fmt.Appendf(nil, `"next":%d`, time.Now().Add(time.Hour).UnixMilli())
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(regexp.MustCompile(`"next":\d+`).ReplaceAll(events, next))
	})}
	go func() { assert.ErrorIs(t, server.Serve(listener), http.ErrServerClosed) }()
	t.Cleanup(func() { _ = server.Close() })
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

// replay gives a recording to the connector.
func (r recording) replay(t *testing.T, kind, name string) agentcli.Result {
	t.Helper()
	s := scenes[name]
	req := s.shape(connectors.Request{
		Program: connectors.Program{Env: []string{"HOME=" + t.TempDir(), "CODEX_API_KEY=" + agentcli.Key}},
		Dir:     workspace, ScratchDir: t.TempDir(), Model: "fake/m1", Autonomy: connectors.Auto,
	})
	if s.after != "" {
		req.Session = play(t, kind, s.after).Session()
	}
	conversation := agentcli.Prepare(t, kind, req)
	if host := address(conversation.Command()); host != "" {
		serveEvents(t, host, r.events)
	}
	events := agentcli.Talk(conversation, discard{io.Discard}, bytes.NewReader(r.stdout), func() {})
	return agentcli.Result{Events: events, Outcome: conversation.Outcome(r.exit)}
}

func play(t *testing.T, kind, name string) agentcli.Result {
	t.Helper()
	return load(t, kind, name).replay(t, kind, name)
}
