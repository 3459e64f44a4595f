//go:build unix

package service

import (
	"context"
	"fmt"
	"html"
	"os"
	"strings"
	"time"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

const label = "com.github.agentco.serve"

// When a job ends, launchd kills its process group, and each worker has a session of its own.
// Without a ProcessType, launchd throttles the app and its agents.
const plistFormat = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>` + label + `</string>
	<key>ProgramArguments</key><array><string>%s</string><string>service</string><string>run</string></array>
	<key>EnvironmentVariables</key><dict>%s</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>AbandonProcessGroup</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`

// launchd is the manager on macOS.
type launchd struct{ file }

func domain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func launchctl(ctx context.Context, args ...string) error {
	_, err := control(ctx, "launchctl", args...)
	return err
}

func (l launchd) plist(executable string, dir home.Dir) string {
	return fmt.Sprintf(plistFormat, html.EscapeString(executable), l.mention(dir))
}

func (launchd) mention(dir home.Dir) string {
	return "<key>" + home.Variable + "</key><string>" + html.EscapeString(string(dir)) + "</string>"
}

func (launchd) check(ctx context.Context) error {
	if err := launchctl(ctx, "print", domain()); err != nil {
		return model.Errorf(model.Unavailable, "The service needs this user to be logged in at the Mac's screen (%v). Log in there, and try again.", err)
	}
	return nil
}

func (l launchd) install(ctx context.Context, executable string, dir home.Dir) error {
	if err := l.write(l.plist(executable, dir)); err != nil {
		return err
	}
	return launchctl(ctx, "enable", domain()+"/"+label)
}

func (l launchd) remove(ctx context.Context) error {
	err := l.delete()
	// This ends a wait for the next attempt.
	_ = l.stop(ctx)
	return err
}

// start loads the file anew, since launchd goes by what it has loaded.
func (l launchd) start(ctx context.Context) error {
	_ = l.stop(ctx)
	if err := launchctl(ctx, "bootstrap", domain(), l.location()); err != nil {
		return err
	}
	return launchctl(ctx, "kickstart", domain()+"/"+label)
}

// stop waits until the job is unloaded, which bootout does not.
func (launchd) stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := launchctl(ctx, "bootout", domain()+"/"+label)
	for launchctl(ctx, "print", domain()+"/"+label) == nil {
		if err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return ctx.Err()
}

func (launchd) pid(ctx context.Context) (pid int) {
	out, _ := control(ctx, "launchctl", "print", domain()+"/"+label)
	_, rest, _ := strings.Cut(out, "\tpid = ")
	_, _ = fmt.Sscan(rest, &pid)
	return pid
}
