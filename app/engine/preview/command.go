package preview

import (
	"context"
	"errors"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/agentco/agentco/app/engine/confine"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
	"github.com/agentco/agentco/worker/proctree"
	"github.com/agentco/agentco/worker/sandbox"
)

// runCommand runs a shell command in the copy, and returns its exit status when all of its processes are gone.
// serving is nil for the set-up. Otherwise it is called with the way to the server, once the command has started.
func (p *preview) runCommand(folder folders.PreviewCopy, line string, serving func(dialer)) (status int, err error) {
	if err := p.ctx.Err(); err != nil {
		return 0, err
	}
	words := p.Shell(line)
	launch, err := p.CLIs.Launch(p.Connector, words, string(p.Home))
	if err != nil {
		return 0, err
	}
	port := strconv.Itoa(p.port)
	// Without the last two, some servers listen on every address, and open a browser.
	own := []string{"PORT=" + port, "HOST=127.0.0.1", "BROWSER=none"}
	program := launch.With(own...).With(proctree.MarkerVariable+"="+p.Folders.PreviewMarker(p.id), "AGENTCO_PORT="+port,
		"AGENTCO_TASK_ID="+p.Task.ID, "AGENTCO_COMPANY_ID="+p.Task.CompanyID, "AGENTCO_RUN_KIND="+string(model.RunOfCommand))
	command := connectors.Command{Path: program.Path, Args: words[1:], Env: program.Env}

	p.log.hide(worker.NewRedactor(launch.Secrets))
	p.log.add("$ " + line)
	output, drain, err := p.log.pipe()
	if err != nil {
		return 0, err
	}
	defer drain()
	// A command is first asked to end, since a server may have something to clear up.
	killed, kill := context.WithCancel(context.Background())
	defer kill()
	defer context.AfterFunc(p.ctx, func() {
		p.endProcesses(p.id, p.grace())
		kill()
	})()
	if p.tool == "" {
		return p.runUnconfined(killed, folder, command, output, serving)
	}
	plan, env, err := p.plan(folder, program, serving == nil)
	if err != nil {
		return 0, err
	}
	command.Env = slices.Concat(env, own)
	return p.runConfined(killed, folder, plan, command, output, serving)
}

// grace is short when the app closes, which does not wait long.
func (p *preview) grace() time.Duration {
	if p.life.Err() != nil {
		return 200 * time.Millisecond
	}
	return p.Settings.Get().StopGrace
}

func (p *preview) runUnconfined(ctx context.Context, folder folders.PreviewCopy, command connectors.Command, output *os.File, serving func(dialer)) (int, error) {
	cmd := spawn.Detached(command.Path, command.Args...)
	cmd.Dir, cmd.Env = folder.Dir, slices.Concat(command.Env, []string{"PWD=" + folder.Dir})
	cmd.Stdout, cmd.Stderr = output, output
	// Some servers end when their input does.
	stdin, err := cmd.StdinPipe()
	if serving == nil && err == nil {
		err = stdin.Close()
	}
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	release, err := proctree.Adopt(p.Folders.PreviewMarker(p.id), cmd.Process)
	if err != nil {
		return 0, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	defer release()
	leader, _ := proctree.Identify(cmd.Process.Pid)
	defer p.endProcesses(p.id, 0, leader)
	defer context.AfterFunc(ctx, func() { leader.Signal(os.Kill) })()
	if serving != nil {
		serving(func(ctx context.Context) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("localhost", strconv.Itoa(p.port)))
		})
	}
	err = cmd.Wait()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return exit.ExitCode(), nil
	}
	return 0, err
}

func (p *preview) plan(folder folders.PreviewCopy, program connectors.Program, setsUp bool) (sandbox.Plan, []string, error) {
	bound, err := p.CLIs.Bound(p.ctx, model.Holder{ConnectorID: p.Connector.ID})
	if err != nil {
		return sandbox.Plan{}, nil, err
	}
	return confine.Plan(confine.Request{
		Program: program, Bound: slices.Collect(maps.Keys(bound)), Dir: folder.Dir, View: folder.View, Writable: true, SetsUp: setsUp,
		Allowed: p.Workspace.Sandbox, Project: p.Workspace.RealPath, Owner: p.Workspace.ID, Data: string(p.Home), Tool: p.tool, Executable: p.Executable, Port: p.port,
	})
}

func (p *preview) runConfined(ctx context.Context, folder folders.PreviewCopy, plan sandbox.Plan, command connectors.Command, output *os.File, serving func(dialer)) (int, error) {
	stdin, keepOpen, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	defer keepOpen.Close()
	options := sandbox.Options{
		Command: command, Dir: folder.Dir, Stdio: [3]*os.File{stdin, output, output}, Folder: folder.Scratch, Executable: p.Executable,
		MoreHosts: func() []string { return *p.allowedHosts.Load() },
		Refused:   func(refusal sandbox.RefusalError) { p.log.add(refusal.Error()) },
	}
	options.Started = func(s *sandbox.Sandbox) {
		if serving == nil {
			_ = keepOpen.Close()
			return
		}
		serving(func(ctx context.Context) (net.Conn, error) { return s.Dial(ctx, p.port) })
	}
	return sandbox.Run(ctx, plan, options)
}
