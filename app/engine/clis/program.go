package clis

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/db/model"
)

// Launch is a program that is ready to be run.
type Launch struct {
	connectors.Program
	// Secrets are the bound variables that must not show in its output.
	Secrets map[string]string
}

// MissingError says that a program cannot be found or run, and what to do about it.
type MissingError struct {
	Cause, Fix string
	// Command, if set, is the shell command that Fix names.
	Command string
}

func (e *MissingError) Error() string { return e.Cause + " " + e.Fix + "." }

// Launch finds the CLI of a connector or, given a command, an agent's own
// program, which may be relative to dir.
func (r *Registry) Launch(c model.Connector, command []string, dir string) (Launch, error) {
	holder, launch := model.Holder{ConnectorID: c.ID}, Launch{Secrets: map[string]string{}}
	bound, err := r.Bound(r.life, holder)
	if err != nil {
		return Launch{}, err
	}
	if err := r.Hide(launch.Secrets); err != nil {
		return Launch{}, err
	}
	launch.Env = r.Environment()
	for _, name := range slices.Sorted(maps.Keys(bound)) {
		launch.Env = append(launch.Env, name+"="+bound[name])
	}
	path, about := launch.Getenv("PATH"), Describe(c.Kind)
	switch {
	case len(command) > 0:
		launch.Path, err = find(command[0], path, dir)
		if err != nil {
			err = &MissingError{Cause: fmt.Sprintf("The program %q cannot be run: %v.", command[0], cause(err)), Fix: "Correct the agent's command"}
		}
		if c.Kind == acp.Kind && filepath.IsAbs(command[0]) {
			launch.Program = withNeighbours(launch.Program, command[0])
		}
	case c.Command != "":
		launch.Path, err = find(c.Command, path, dir)
		if err != nil {
			err = &MissingError{Cause: fmt.Sprintf("%s cannot be run from %s: %v.", c.Name, c.Command, cause(err)), Fix: "Correct or clear the command of " + c.Name + " in the settings"}
		}
		launch.Program = withNeighbours(launch.Program, c.Command)
	default:
		launch.Path, err = find(about.Executable, path, dir)
		if err != nil {
			err = r.notOnPath(c)
		}
	}
	return launch, err
}

// notOnPath says why a connector's CLI was not found.
func (r *Registry) notOnPath(c model.Connector) *MissingError {
	about, shell := Describe(c.Kind), r.shell.known()
	definition, isAlias := shell.aliases[about.Executable]
	if !isAlias {
		missing := &MissingError{Cause: about.Name + " is not installed.", Fix: fmt.Sprintf("Run %q", about.Install), Command: about.Install}
		if shell.problem != "" {
			missing.Cause = about.Name + " was not found. " + shell.problem
		}
		return missing
	}
	// The definition itself is not shown, since it may hold a key.
	missing := &MissingError{
		Cause: fmt.Sprintf("%q is only an alias or a function of your shell, which no other program can run.", about.Executable),
		Fix:   fmt.Sprintf("Name the program behind it with \"agentco connector edit %s --command FILE\"", c.ID),
	}
	if target := aliasTarget(about.Executable, definition); target != "" {
		missing.Command = fmt.Sprintf("agentco connector edit %s --command %s", c.ID, target)
		missing.Fix = fmt.Sprintf("Run %q", missing.Command)
	}
	return missing
}

// withNeighbours puts a file's folder last on PATH: a CLI from npm needs the node that was installed beside it.
func withNeighbours(program connectors.Program, file string) connectors.Program {
	return program.With("PATH=" + program.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(file))
}

// Environment is what every program gets, before its connector's variables.
func (r *Registry) Environment() []string {
	return append(inherited(), "PATH="+searchPath(r.shell.known().path))
}

// PersonsEnvironment is Environment with gh's tokens. It is for the app's own git and gh, and the person's editor.
func (r *Registry) PersonsEnvironment() []string {
	env := r.Environment()
	for _, name := range forge.TokenVariables {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// cause strips the name of the program, which the message has already.
func cause(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("it is not on PATH, and a shell's alias or function does not count")
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// Find returns the path of a program on the PATH that runs get.
func (r *Registry) Find(name string) (string, error) {
	return find(name, searchPath(r.shell.known().path), "")
}
