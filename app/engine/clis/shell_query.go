package clis

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/connectors/spawn"
)

// A shell answers into files in a temporary folder, so nothing that its start-up
// files print gets in the way. The writing is left to /bin/sh, because a command
// in single quotes is about all that every shell reads alike.
const (
	answersVariable = "AGENTCO_ANSWERS"

	tellPath = `/bin/sh -c 'printf %s "$PATH" >"$AGENTCO_ANSWERS/PATH"'`
	// tellShell names the shell that runs it, through /proc or, on macOS, ps.
	tellShell = `/bin/sh -c '{ command -p readlink /proc/$PPID/exe || command -p ps -o comm= -p $PPID; } >"$AGENTCO_ANSWERS/SHELL"'`
	saveAs    = `/bin/sh -c 'command -p cat >"$AGENTCO_ANSWERS/%s"'`
)

// shellReply is one shell's answer.
type shellReply struct {
	shellAnswer
	// successor is the shell that answered, if the start-up files started another.
	successor string
}

// askAsInATerminal returns what the person would have at a prompt. The shell is
// interactive, because nvm and the like live in .bashrc and .zshrc. The path is
// empty if it did not answer.
func askAsInATerminal(ctx context.Context, shell string, env []string) shellAnswer {
	login := askShell(ctx, shell, env, "-l", "-i")
	if login.successor == "" || login.path == "" {
		return login.shellAnswer
	}
	// The successor had no terminal, so it skipped its own interactive files.
	next := askShell(ctx, login.successor, append(slices.Clone(env), "PATH="+login.path), "-i")
	return shellAnswer{path: joinPaths(login.path, next.path), aliases: next.aliases}
}

// askShell runs a shell with flags until it exits or ctx ends.
func askShell(ctx context.Context, shell string, env []string, flags ...string) shellReply {
	dir, err := os.MkdirTemp("", "agentco-shell-")
	if err != nil {
		return shellReply{}
	}
	defer os.RemoveAll(dir)

	// A shell that a start-up file puts in this one's place never sees -c. It reads stdin.
	args := slices.Concat(flags, []string{"-c", tellPath + "; " + tellAliases(shell)})
	input := tellShell + "; " + tellPath + "\n"
	if isCsh(shell) {
		// It takes -l only as its sole argument, and then keeps a history of its input.
		args, input = flags[:1], "unset savehist\n"+input+tellAliases(shell)+"\n"
	}
	// Detached, so that it cannot take the app's terminal.
	cmd := spawn.Detached(shell, args...)
	cmd.Env = append(slices.Clone(env), answersVariable+"="+dir)
	cmd.Stdin = strings.NewReader(input + "exit\n")
	if err := cmd.Start(); err != nil {
		return shellReply{}
	}
	stop := context.AfterFunc(ctx, func() { killGroup(cmd.Process) })
	// Its exit status says nothing: it is that of the last look-up.
	_ = cmd.Wait()
	stop()

	reply := readReply(dir)
	if isCsh(shell) && isCsh(reply.successor) {
		reply.successor = ""
	}
	return reply
}

func readReply(dir string) shellReply {
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return strings.TrimSpace(string(text))
	}
	// ps shows a login shell with a dash before its name.
	reply := shellReply{successor: strings.TrimPrefix(read("SHELL"), "-")}
	reply.path, reply.aliases = read("PATH"), map[string]string{}
	for _, name := range executables() {
		if definition := read(name); definition != "" {
			reply.aliases[name] = definition
		}
	}
	return reply
}

// tellAliases is the command that saves what each CLI's name stands for.
func tellAliases(shell string) string {
	lookUp := "command -v %s"
	switch name := filepath.Base(shell); {
	case isCsh(shell):
		lookUp = "alias %s"
	case name == "fish":
		lookUp = "functions %s"
	case name == "nu":
		lookUp = "scope aliases | where name == '%s' | get expansion | str join"
	}
	var commands []string
	for _, name := range executables() {
		commands = append(commands, fmt.Sprintf(lookUp+" | "+saveAs, name, name))
	}
	return strings.Join(commands, "; ")
}

func isCsh(shell string) bool { return strings.HasSuffix(shell, "csh") }

func executables() (names []string) {
	for _, connector := range catalog.All() {
		if name := connector.Describe().Executable; name != "" {
			names = append(names, name)
		}
	}
	return names
}
