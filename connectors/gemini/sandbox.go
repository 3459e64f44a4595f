package gemini

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// Needs implements connectors.Confinable.
func (Connector) Needs(req connectors.Request) (connectors.Needs, error) {
	own := home(req.Program)
	name, err := claimProjectName(req)
	if err != nil {
		return connectors.Needs{}, err
	}
	registry, _ := json.Marshal(map[string]map[string]string{"projects": {req.Dir: name}})
	chats := filepath.Join(own, "tmp", name, "chats")
	needs := connectors.Needs{
		Private:  []string{own},
		Read:     []string{filepath.Join(req.Program.Home(), ".agents", "skills")},
		Settings: []string{filepath.Join(own, "settings.json"), filepath.Join(own, ".env")},
		Sessions: map[string]string{chats: chats},
		Files:    map[string]string{filepath.Join(own, "projects.json"): string(registry)},
		Logins:   []string{filepath.Join(own, "oauth_creds.json")},

		Hosts:     []string{"generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com", "www.googleapis.com"},
		Quiet:     []string{"play.googleapis.com"},
		Variables: []string{"GEMINI_CLI_HOME", "GEMINI_MODEL", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
		// Its own sandbox would start a container.
		Env:    []string{"GEMINI_SANDBOX=false"},
		Advice: "Your tool web_fetch calls every host blocked in here, because it cannot look names up. Fetch with curl instead.",
	}
	for _, name := range []string{"GEMINI.md", "policies", "commands", "skills", "agents", "extensions", "hooks", "gemini-credentials.json", "tmp/bin"} {
		needs.Read = append(needs.Read, filepath.Join(own, name))
	}
	if req.Program.Getenv("GOOGLE_GENAI_USE_VERTEXAI") != "" {
		needs.AddVertex(req.Program, req.Program.Getenv("GOOGLE_CLOUD_LOCATION"))
		needs.Variables = append(needs.Variables, "GOOGLE_APPLICATION_CREDENTIALS")
	}
	return needs, nil
}

// claimProjectName returns the name under which Gemini CLI keeps the sessions of the request's folder. A new
// one is marked as Gemini CLI would, so that it finds those sessions also outside the sandbox.
func claimProjectName(req connectors.Request) (string, error) {
	var registry struct{ Projects map[string]string }
	// Gemini CLI begins a broken registry anew.
	_ = project.ReadJSON(filepath.Join(home(req.Program), "projects.json"), &registry)
	if name := registry.Projects[req.Dir]; filepath.IsLocal(name) {
		return name, nil
	}
	folder := filepath.Join(home(req.Program), "tmp", req.FolderName())
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	return req.FolderName(), os.WriteFile(filepath.Join(folder, ".project_root"), []byte(req.Dir), 0o600)
}
