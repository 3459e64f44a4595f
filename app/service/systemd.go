//go:build unix

package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

const unitName = "agentco.service"

const unitFormat = `# "agentco service install" rewrites this file. "systemctl --user edit agentco" adds to it.
[Unit]
Description=Agentco
ConditionFileIsExecutable=%s
StartLimitIntervalSec=60
StartLimitBurst=5

[Service]
Type=exec
ExecStart=:%s service run
%s
# "agentco shutdown" is no failure, and neither is finding the data folder taken.
Restart=on-failure
RestartSec=1
TimeoutStopSec=15
# Workers outlive the app, and the app outlives an agent that runs out of memory.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`

// systemd is a user's own manager on Linux.
type systemd struct{ file }

func (s systemd) unit(executable string, dir home.Dir) string {
	// The colon of ExecStart keeps a $ as it is.
	command := unitWord(executable)
	if strings.ContainsAny(executable, `"'\`) {
		// systemd takes these in an argument, and not in a program's name.
		command = `/bin/sh -c 'exec "$0" "$@"' ` + command
	}
	return fmt.Sprintf(unitFormat, strings.ReplaceAll(executable, "%", "%%"), command, s.mention(dir))
}

func unitWord(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
}

func (systemd) mention(dir home.Dir) string {
	return "Environment=" + unitWord(home.Variable+"="+string(dir))
}

func systemctl(ctx context.Context, args ...string) error {
	_, err := control(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}

func (systemd) check(ctx context.Context) error {
	if err := systemctl(ctx, "show", "--property=Version"); err != nil {
		return model.Errorf(model.Unavailable, "The service needs systemd, and none answers for this user (%v).\n"+
			`Log in directly, not through su or sudo. On a system without systemd, have its own start-up run "agentco serve".`, err)
	}
	return nil
}

func (s systemd) install(ctx context.Context, executable string, dir home.Dir) error {
	if err := s.write(s.unit(executable, dir)); err != nil {
		return err
	}
	if err := systemctl(ctx, "enable", "--no-reload", unitName); err != nil {
		return err
	}
	return systemctl(ctx, "daemon-reload")
}

// remove also works where no manager answers.
func (s systemd) remove(ctx context.Context) error {
	enabled := file(filepath.Join(filepath.Dir(s.location()), "default.target.wants", unitName))
	err := errors.Join(enabled.delete(), s.delete())
	// This ends a wait for the next attempt.
	_ = s.stop(ctx)
	_ = systemctl(ctx, "daemon-reload")
	_ = systemctl(ctx, "reset-failed", unitName)
	return err
}

func (systemd) start(ctx context.Context) error {
	// The limit on starts is meant for crashes, and counts these too.
	_ = systemctl(ctx, "reset-failed", unitName)
	return systemctl(ctx, "restart", unitName)
}

func (systemd) stop(ctx context.Context) error { return systemctl(ctx, "stop", unitName) }

func (systemd) pid(ctx context.Context) int {
	out, _ := control(ctx, "systemctl", "--user", "show", "--property=MainPID", "--value", unitName)
	pid, _ := strconv.Atoi(out)
	return pid
}
