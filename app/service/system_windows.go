package service

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

const (
	runKeyPath = `Software\Microsoft\Windows\CurrentVersion\Run`
	runValue   = "Agentco"
	// longestCommand is what Windows reads of a value of that key.
	longestCommand = 260
	processFile    = "service.json"
)

// runKey is a command that Windows runs at login. That has a console, so it
// only starts the app, without one. Nothing watches the app afterwards.
type runKey struct{ dir home.Dir }

func system(dir home.Dir) manager { return runKey{dir} }

func (runKey) location() string { return `HKEY_CURRENT_USER\` + runKeyPath + `\` + runValue }

func (runKey) definition() string {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKeyPath, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	command, _, _ := key.GetStringValue(runValue)
	return command
}

// The word after the folder keeps it from matching one whose name only starts so.
func (runKey) mention(dir home.Dir) string {
	return " --data " + windows.EscapeArg(string(dir)) + " login"
}

func (runKey) check(context.Context) error { return nil }

func (r runKey) install(_ context.Context, executable string, dir home.Dir) error {
	command := `"` + executable + `" service` + r.mention(dir)
	if len(windows.StringToUTF16(command)) > longestCommand {
		return model.Errorf(model.Invalid, "Windows runs at most %d characters at login, and this has more: %s\nMove the program or the data folder to a shorter path.", longestCommand, command)
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKeyPath, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue(runValue, command)
}

func (runKey) remove(context.Context) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKeyPath, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if err := key.DeleteValue(runValue); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

func (r runKey) start(context.Context) error {
	words, err := windows.DecomposeCommandLine(r.definition())
	if err != nil || len(words) == 0 {
		return model.Errorf(model.Invalid, `%s holds no command. Run "agentco service install" again.`, r.location())
	}
	cmd := spawn.Detached(words[0], "service", "--data", string(r.dir), "run")
	cmd.Dir = string(r.dir)
	if err := cmd.Start(); err != nil {
		return err
	}
	id, _ := proctree.Identify(cmd.Process.Pid)
	return errors.Join(home.WritePrivate(r.dir.Path(processFile), id), cmd.Process.Release())
}

func (r runKey) process() (id proctree.ID, alive bool) {
	text, err := os.ReadFile(r.dir.Path(processFile))
	if err != nil || json.Unmarshal(text, &id) != nil {
		return id, false
	}
	now, alive := proctree.Identify(id.PID)
	return id, alive && now == id
}

// stop kills the app, which loses nothing by that: Windows has no SIGTERM.
func (r runKey) stop(ctx context.Context) error {
	if id, alive := r.process(); alive {
		id.Signal(os.Kill)
		proctree.Wait(ctx, id)
	}
	return ctx.Err()
}

func (r runKey) pid(context.Context) int {
	if id, alive := r.process(); alive {
		return id.PID
	}
	return 0
}
