// Package editor finds the person's editor, and opens a folder in it. No shell is involved, so a path stays text.
package editor

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
)

// Editor is a program that takes a folder as its last argument.
type Editor struct {
	Name, Path string
	Args       []string
	// NeedsTerminal is set for one that has no window of its own.
	NeedsTerminal bool
}

// Search says where to look for an editor.
type Search struct {
	// Setting is the app's setting "editor".
	Setting  string
	Getenv   func(name string) string
	LookPath func(name string) (string, error)
	// HasTerminal allows an editor that needs one.
	HasTerminal bool
}

var (
	usual      = []string{"code", "cursor", "zed", "windsurf", "codium", "subl", "idea"}
	inTerminal = []string{"vi", "vim", "nvim", "view", "nano", "pico", "micro", "hx", "helix", "kak", "joe", "ne", "mg", "ed", "mcedit", "editor", "sensible-editor"}
)

// Find returns the editor of the setting, else that of VISUAL or EDITOR, else a usual one, else the system's opener.
func Find(s Search) (Editor, error) {
	if s.Setting != "" {
		e, err := s.parse(s.Setting)
		if err != nil {
			return e, model.Errorf(model.Conflict, `The editor %q cannot be run: %v. Correct it under Editor in Settings, or with "agentco settings edit --editor".`, s.Setting, err)
		}
		if e.NeedsTerminal && !s.HasTerminal {
			return e, model.Errorf(model.Conflict, `Your editor, %s, needs a terminal. Run "agentco task open" in one.`, e.Name)
		}
		return e, nil
	}
	for _, command := range slices.Concat([]string{s.Getenv("VISUAL"), s.Getenv("EDITOR")}, usual, []string{opener()}) {
		if e, err := s.parse(command); err == nil && (s.HasTerminal || !e.NeedsTerminal) {
			return e, nil
		}
	}
	return Editor{}, model.Errorf(model.Conflict, `No editor was found. Name yours under Editor in Settings, or with "agentco settings edit --editor COMMAND".`)
}

func opener() string {
	switch runtime.GOOS {
	case "darwin":
		return "open"
	case "windows":
		return "explorer"
	}
	return "xdg-open"
}

// parse reads a program with its arguments, quoted as in a shell. A path alone needs no quotes.
func (s Search) parse(command string) (Editor, error) {
	words := []string{command}
	if _, err := s.LookPath(command); err != nil {
		words, err = shellquote.Split(command)
		if err != nil {
			return Editor{}, err
		}
	}
	if len(words) == 0 || words[0] == "" {
		return Editor{}, errors.New("it names no program")
	}
	path, err := s.LookPath(words[0])
	if err != nil {
		return Editor{}, errors.New("there is no such program")
	}
	name := strings.TrimSuffix(filepath.Base(words[0]), filepath.Ext(words[0]))
	needsTerminal := slices.Contains(inTerminal, name) || strings.HasPrefix(name, "emacs") &&
		slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"-nw", "-t", "--tty", "--no-window-system"}, word)
		})
	return Editor{Name: name, Path: path, Args: words[1:], NeedsTerminal: needsTerminal}, nil
}

// failsWithin is how long an editor is watched. One that is still there by then has started.
const failsWithin = time.Second

// Start opens a folder, whose path is absolute, in an editor that has a window. That outlives the caller.
func (e Editor) Start(folder string, env []string) error {
	cmd := spawn.Detached(e.Path, append(slices.Clone(e.Args), folder)...)
	// It does not start in the folder, where it might find programs of an agent's.
	cmd.Dir, cmd.Env = filepath.Dir(e.Path), env
	if err := cmd.Start(); err != nil {
		return model.Errorf(model.Conflict, "%s cannot be started: %v.", e.Name, err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		// Explorer ends with status 1 when all is well.
		if err != nil && e.Name != "explorer" {
			return model.Errorf(model.Conflict, `%s could not open %s (%v). Name another under Editor in Settings, or with "agentco settings edit --editor COMMAND".`, e.Name, folder, err)
		}
	case <-time.After(failsWithin):
	}
	return nil
}
