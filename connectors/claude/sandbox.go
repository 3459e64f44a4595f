package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

func configFolder(program connectors.Program) string {
	return cmp.Or(program.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(program.Home(), ".claude"))
}

// Needs implements connectors.Confinable.
func (Connector) Needs(req connectors.Request) (connectors.Needs, error) {
	own := configFolder(req.Program)
	sessions := filepath.Join(own, "projects", sessionsName(req.Dir))
	state := filepath.Join(cmp.Or(req.Program.Getenv("CLAUDE_CONFIG_DIR"), req.Program.Home()), ".claude.json")
	needs := connectors.Needs{
		Private:  []string{own},
		Settings: []string{filepath.Join(own, "settings.json")},
		Sessions: map[string]string{sessions: sessions},
		Files:    map[string]string{state: withoutProjects(state)},
		Logins:   []string{filepath.Join(own, ".credentials.json")},

		Hosts:     []string{"api.anthropic.com", "platform.claude.com", "console.anthropic.com", "claude.ai"},
		Quiet:     []string{"statsig.anthropic.com", "*.statsig.com", "*.sentry.io", "*.datadoghq.com", "*.growthbook.io", "downloads.claude.ai", "mcp-proxy.anthropic.com"},
		Variables: append([]string{"CLAUDE_CONFIG_DIR", "DISABLE_*", "CLAUDE_CODE_DISABLE_*", "CLAUDE_CODE_MAX_*", "MAX_THINKING_TOKENS"}, providerVariables().Settings...),
		// Its updates and the marketplace of its plugins would only be refused.
		Env: []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1"},
	}
	if req.InTerminal {
		needs.Files[state] = withFirstAnswers(needs.Files[state], req)
	}
	for _, name := range []string{"CLAUDE.md", "rules", "agents", "skills", "commands", "hooks", "plugins", "output-styles"} {
		needs.Read = append(needs.Read, filepath.Join(own, name))
	}
	// On macOS its login is in the keychain.
	needs.Read = append(needs.Read, filepath.Join(req.Program.Home(), "Library", "Keychains"))

	var user project.Settings
	// A file that is broken sets nothing.
	_ = project.ReadJSON(needs.Settings[0], &user)
	addCloud(&needs, req.Program, user)
	needs.Hide, needs.Protect = user.Strings("sandbox.filesystem.denyRead"), user.Strings("sandbox.filesystem.denyWrite")
	for _, path := range projectFiles(req) {
		var file project.Settings
		if err := project.ReadJSON(path, &file); err != nil {
			return needs, err
		}
		needs.Hide = append(needs.Hide, file.Strings("sandbox.filesystem.denyRead")...)
		needs.Protect = append(needs.Protect, file.Strings("sandbox.filesystem.denyWrite")...)
	}
	return needs, nil
}

// addCloud adds the servers and the login of the cloud that the person has switched Claude Code to, if any.
func addCloud(needs *connectors.Needs, program connectors.Program, user project.Settings) {
	variable := func(name string) string {
		inSettings, _ := user.Get("env." + name).(string)
		return cmp.Or(inSettings, program.Getenv(name))
	}
	if variable("CLAUDE_CODE_USE_BEDROCK")+variable("CLAUDE_CODE_USE_MANTLE") != "" {
		region := cmp.Or(variable("AWS_REGION"), "us-east-1")
		for _, service := range []string{"bedrock", "bedrock-runtime", "sts", "portal.sso", "oidc"} {
			needs.Hosts = append(needs.Hosts, service+"."+region+".amazonaws.com")
		}
		needs.Hosts = append(needs.Hosts, "bedrock-mantle."+region+".api.aws")
		if variable("AWS_BEARER_TOKEN_BEDROCK")+variable("AWS_ACCESS_KEY_ID") == "" {
			needs.Read = append(needs.Read, filepath.Join(program.Home(), ".aws"))
		}
	}
	if variable("CLAUDE_CODE_USE_VERTEX") != "" {
		needs.AddVertex(program, variable("CLOUD_ML_REGION"))
	}
	if resource := variable("ANTHROPIC_FOUNDRY_RESOURCE"); resource != "" {
		needs.Hosts = append(needs.Hosts, resource+".services.ai.azure.com")
	}
}

// withoutProjects returns Claude Code's state, which has a part of its login, without what it knows of other folders and servers.
func withoutProjects(path string) string {
	state := map[string]json.RawMessage{}
	text, _ := os.ReadFile(path)
	_ = json.Unmarshal(text, &state)
	for _, key := range []string{"projects", "mcpServers", "githubRepoPaths"} {
		delete(state, key)
	}
	text, _ = json.Marshal(state)
	return string(text)
}

// sessionsName returns the name under which Claude Code keeps the sessions of a folder.
func sessionsName(dir string) string {
	const longest = 200
	var name strings.Builder
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = 31*hash + int32(unit)
		if unit < unicode.MaxASCII && (unicode.IsLetter(rune(unit)) || unicode.IsDigit(rune(unit))) {
			name.WriteRune(rune(unit))
		} else {
			name.WriteByte('-')
		}
	}
	if name.Len() <= longest {
		return name.String()
	}
	return name.String()[:longest] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
