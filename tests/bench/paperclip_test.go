//go:build linux

package bench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

// paperclip is the npm package paperclipai as a product, with its embedded PostgreSQL.
type paperclip struct {
	client
	node, home   string
	env          []string
	databasePort int
	// owner is set if the benchmark runs as root, which PostgreSQL refuses to.
	owner *syscall.Credential
	// tree keeps hold of what a killed server leaves behind.
	tree      *proctree.Tree
	server    *exec.Cmd
	companyID string
}

func newPaperclip(t testing.TB) product {
	program, err := exec.LookPath(*node)
	require.NoError(t, err, "Paperclip needs Node 24.11 or later: name it with NODE=")
	// Another user cannot reach a folder of t.TempDir.
	home, err := os.MkdirTemp("", "paperclip-")
	require.NoError(t, err)
	marker, port := uuid.NewString(), freePort(t)
	p := &paperclip{
		client: client{t: t, base: fmt.Sprintf("http://127.0.0.1:%d/api", port)},
		node:   program, home: home, databasePort: freePort(t), tree: proctree.New(marker),
		env: []string{
			"PATH=" + filepath.Dir(program) + ":/usr/bin:/bin", "HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8", proctree.MarkerVariable + "=" + marker,
			"PAPERCLIP_CONFIG=" + filepath.Join(home, "config.json"), "PAPERCLIP_AGENT_JWT_SECRET=" + model.NewSecret(),
			"PAPERCLIP_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1", "PAPERCLIP_UPDATE_CHECK=0", "PAPERCLIP_ANNOUNCEMENTS_ENABLED=false",
		},
	}
	t.Cleanup(func() {
		require.NoError(t, p.tree.End(context.Background(), settling))
		if log := read(filepath.Join(home, "log")); t.Failed() {
			fmt.Fprintf(os.Stderr, "The end of Paperclip's log:\n%s\n", log[max(0, len(log)-4000):])
		}
		require.NoError(t, os.RemoveAll(home))
	})
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	p.handOver(home)
	config, err := json.Marshal(fields{
		"$meta":     fields{"version": 1, "updatedAt": "2026-01-01T00:00:00Z", "source": "configure"},
		"database":  fields{"embeddedPostgresPort": p.databasePort},
		"logging":   fields{"mode": "file"},
		"server":    fields{"bind": "loopback", "host": "127.0.0.1", "port": port},
		"telemetry": fields{"enabled": false},
		"updates":   fields{"checkEnabled": false},
	})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(home, "config.json"), config, 0o600))
	p.handOver(filepath.Join(home, "config.json"))
	return p
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (p *paperclip) handOver(path string) {
	if p.owner != nil {
		require.NoError(p.t, os.Chown(path, int(p.owner.Uid), int(p.owner.Gid)))
	}
}

func (p *paperclip) command(args ...string) *exec.Cmd {
	cmd := spawn.Detached(p.node, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr.Credential = p.home, p.env, p.owner
	return cmd
}

func (p *paperclip) start() {
	log, err := os.OpenFile(filepath.Join(p.home, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(p.t, err)
	defer log.Close()
	p.server = p.command(filepath.Join(*peerDir, "node_modules", "paperclipai", "dist", "index.js"), "run")
	p.server.Stdout, p.server.Stderr = log, log
	require.NoError(p.t, p.server.Start())
	await(p.t, "Paperclip to be healthy", func() bool {
		_, alive := proctree.Identify(p.server.Process.Pid)
		require.True(p.t, alive, "Paperclip exited. It needs Node 24.11 or later, and under root the user nobody must be able to read %s.", *peerDir)
		answer, err := p.try(http.MethodGet, "/health", nil)
		return err == nil && decode[struct{ Status string }](p.t, answer).Status == "ok"
	})
	p.processes()
}

func (p *paperclip) stop(signal syscall.Signal) {
	_ = p.server.Process.Signal(signal)
	_ = p.server.Wait()
}

func (p *paperclip) processes() []proctree.ID { return members(p.t, p.tree) }

func (p *paperclip) found() {
	p.companyID = p.create("/companies", fields{"name": "Acme " + uuid.NewString()})
}

func (p *paperclip) of(list string) string { return "/companies/" + p.companyID + list }

// markDone ends every script, since Paperclip takes a run that leaves its task open for unfinished.
// A process agent learns its task only from its run.
const markDone = `
call() { curl -sf -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H "X-Paperclip-Run-Id: $PAPERCLIP_RUN_ID" "$@"; }
task=$(call "$PAPERCLIP_API_URL/api/heartbeat-runs/$PAPERCLIP_RUN_ID" | grep -o '"issueId":"[^"]*' | head -n 1 | cut -d '"' -f 4)
call -o /dev/null -X PATCH -H 'Content-Type: application/json' -d '{"status":"done","comment":"Done."}' "$PAPERCLIP_API_URL/api/issues/$task"`

func (p *paperclip) hire(script string) (agentID, folder string) {
	folder, err := os.MkdirTemp(p.home, "agent-")
	require.NoError(p.t, err)
	p.handOver(folder)
	return p.create(p.of("/agents"), fields{
		"name": filepath.Base(folder), "adapterType": "process", "runtimeConfig": fields{"heartbeat": fields{"maxConcurrentRuns": 1}},
		"adapterConfig": fields{"command": "sh", "args": []string{"-c", script + markDone}, "cwd": folder},
	}), folder
}

// Paperclip takes a title that it has just seen for a repeat.
func (p *paperclip) assign(agentID string) string {
	return p.create(p.of("/issues"), fields{"title": "Do the work " + uuid.NewString(), "status": "todo", "assigneeAgentId": agentID})
}

func (p *paperclip) ids(path string) (ids []string) {
	for _, record := range decode[[]struct{ ID string }](p.t, p.get(p.of(path))) {
		ids = append(ids, record.ID)
	}
	return ids
}

func (p *paperclip) finished() bool {
	return len(p.liveRuns()) == 0 && len(p.ids("/issues?limit=1&status=todo,in_progress,blocked")) == 0
}

func (p *paperclip) liveRuns() []string { return p.ids("/live-runs") }

func (p *paperclip) hasEnded(runID string) bool {
	return decode[struct{ FinishedAt *string }](p.t, p.get("/heartbeat-runs/"+runID)).FinishedAt != nil
}

func (p *paperclip) transcript(runID string) string {
	return decode[struct{ Content string }](p.t, p.get("/heartbeat-runs/"+runID+"/log")).Content
}

func (p *paperclip) dismiss(agentID string) {
	p.send(http.MethodPost, "/agents/"+agentID+"/terminate", fields{})
}

// addTasks writes to the database, since the API would take many minutes.
func (p *paperclip) addTasks(count int) {
	out, err := p.command("-e", `
		const [modules, port, company, count] = process.argv.slice(1);
		const sql = require(modules + "/postgres")({ host: "127.0.0.1", port, user: "paperclip", password: "paperclip", database: "paperclip" });
		sql.unsafe("INSERT INTO issues (company_id, title, status, issue_number, identifier) SELECT id, 'Fix fault ' || n, 'backlog', n, issue_prefix || '-' || n" +
			" FROM companies, generate_series(1, $2::int) n WHERE id = $1", [company, count]).then(() => sql.unsafe("ANALYZE")).then(() => sql.end());`,
		filepath.Join(*peerDir, "node_modules"), strconv.Itoa(p.databasePort), p.companyID, strconv.Itoa(count)).CombinedOutput()
	require.NoError(p.t, err, "%s", out)
}

func (p *paperclip) listTasks(limit int) []byte {
	return p.get(p.of(fmt.Sprint("/issues?limit=", limit)))
}
