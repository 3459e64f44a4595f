package gemini

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
)

const (
	trustVariable = "GEMINI_CLI_TRUST_WORKSPACE"
	noToolsNote   = "This run has none of Agentco's tools, so it cannot submit or report a review. Gemini CLI starts them only in a folder that it trusts, " +
		"and at the autonomies read_only and ask a folder is not trusted if its .gemini can allow more or run code. Use another CLI here."
	// A run without Agentco's tools says in words that it is blocked.
	blockedPrefix   = "BLOCKED:"
	noToolsReminder = "This run has no `submit_work` and no `report_blocked`. If the task is finished, give your summary once more. " +
		"If you cannot finish it, begin your answer with " + blockedPrefix + " and say why. Otherwise carry on."
)

// trust decides whether Gemini CLI trusts the workspace. Only in a trusted one does it start MCP
// servers, such as Agentco's tools. But there it also loads the workspace's hooks, policies and
// variables. So below Auto a workspace is trusted only if it has none of those.
func trust(program connectors.Program, req connectors.Request, workspace projectConfig) connectors.Program {
	if req.Autonomy != connectors.Auto {
		if !workspace.harmless {
			return program.With(trustVariable + "=false")
		}
		program = shadowEnvFiles(program, req.Dir)
	}
	return program.WithDefault(trustVariable, "true")
}

// shadowEnvFiles keeps Gemini CLI from loading the .env files in and above a folder. It takes no
// variable that is set already, so each one in those files is set to "" unless it has a value.
func shadowEnvFiles(program connectors.Program, dir string) connectors.Program {
	// This finds more than the names, so that no way to write one is missed.
	assignment := regexp.MustCompile(`([\w.-]+)[\s\v\pZ\x{FEFF}]*[=:]`)
	// Gemini CLI takes these from an untrusted folder too.
	signIn := []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"}
	var blanks []string
	for ; dir != program.Home() && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, match := range assignment.FindAllStringSubmatch(regularFiles(dir, ".env", ".gemini/.env"), -1) {
			if !slices.Contains(signIn, match[1]) {
				blanks = append(blanks, match[1]+"=")
			}
		}
	}
	program.Env = append(blanks, program.Env...)
	return program
}

func regularFiles(dir string, names ...string) string {
	var all strings.Builder
	for _, name := range names {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(path)
		all.WriteString(string(text) + "\n")
	}
	return all.String()
}
