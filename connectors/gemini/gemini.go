// Package gemini drives Gemini CLI over ACP, with the client in package acp.
//
// Most of it keeps a project's .gemini folder from widening the agent's autonomy. project.go reads
// that folder, trust.go decides whether Gemini CLI may load it, and policy.go writes the rules that
// hold either way. If it may not, instructions.go puts GEMINI.md in the prompt. The conversation adds
// what ACP leaves out: usage during a turn (usage.go), commands in the background (background.go) and
// an end to the retries of an outage (retry.go).
package gemini

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "gemini_local"

const (
	name = "Gemini CLI"
	// exitNoSignIn is Gemini CLI's exit status for a missing or refused login.
	exitNoSignIn = 41
)

// Connector drives Gemini CLI.
type Connector struct{}

// unattended keeps Gemini CLI from opening a browser, and from starting a second
// copy of itself, which doubles its start-up time and memory.
func unattended(program connectors.Program) connectors.Program {
	return program.WithDefault("GEMINI_CLI_NO_RELAUNCH", "true").WithDefault("NO_BROWSER", "true")
}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	program, args := unattended(req.Program), []string{"--acp"}
	workspace := projectConfig{harmless: true}
	if req.Autonomy != connectors.Auto {
		var err error
		workspace, err = readProjectConfig(req.Dir, req.Origin, req.Autonomy == connectors.Sandboxed)
		if err != nil {
			return nil, err
		}
		rules, err := policy(workspace.settings)
		if err != nil {
			return nil, err
		}
		path, err := req.WriteScratch("gemini-policy.toml", rules)
		if err != nil {
			return nil, err
		}
		args = append(args, "--admin-policy="+path, "--allowed-mcp-server-names="+connectors.ToolServerName)
	}
	program = trust(program, req, workspace)
	trusted := program.Getenv(trustVariable) != "false"
	if !trusted {
		text, err := instructions(req, workspace)
		if err != nil {
			return nil, err
		}
		req.Prompt += text
		if req.Reminder != "" {
			req.Reminder = noToolsReminder
		}
	}
	// Gemini CLI would split the path at a comma, and open up some other folder.
	if req.InputsDir != "" && !strings.Contains(req.InputsDir, ",") {
		args = append(args, "--include-directories="+req.InputsDir)
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Session.ID != "" && hasOnlyKey(program) {
		program = program.WithDefault("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com")
	}
	return &conversation{req: req, trusted: trusted, command: connectors.Command{Path: program.Path, Args: args, Env: program.Env}}, nil
}

func home(program connectors.Program) string {
	return filepath.Join(cmp.Or(program.Getenv("GEMINI_CLI_HOME"), program.Home()), ".gemini")
}

// hasOnlyKey reports whether an API key is all of the user's set-up. Gemini CLI
// then starts sessions, but loads one only if it is also told its server.
func hasOnlyKey(program connectors.Program) bool {
	mentions := func(file, setting string) bool {
		text, _ := os.ReadFile(filepath.Join(home(program), file))
		return bytes.Contains(text, []byte(setting))
	}
	return (program.Getenv("GEMINI_API_KEY") != "" || mentions(".env", "GEMINI_API_KEY")) &&
		!mentions("settings.json", "selectedType") && !mentions(".env", "GOOGLE_GEMINI_BASE_URL")
}
