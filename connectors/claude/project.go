package claude

import (
	"encoding/json"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

var restrictions = project.Restrictions{
	Lists: []string{
		"permissions.deny", "permissions.ask", "claudeMdExcludes",
		"sandbox.filesystem.denyRead", "sandbox.filesystem.denyWrite", "sandbox.network.deniedDomains",
	},
	Switches: map[string]any{
		"permissions.blockReadsOutsideWorkingDirectories": true,

		"autoMemoryEnabled":                false,
		"sandbox.enabled":                  true,
		"sandbox.failIfUnavailable":        true,
		"sandbox.allowUnsandboxedCommands": false,
	},
}

// restrictedProject returns a folder that stands in for the project's .claude,
// and has only the settings that restrict. Claude Code still reads CLAUDE.md and
// its like from the real folder, and applies the rules' paths to that.
func restrictedProject(req connectors.Request) (string, error) {
	kept := project.Settings{}
	for _, path := range projectFiles(req) {
		var file project.Settings
		if err := project.ReadJSON(path, &file); err != nil {
			return "", err
		}
		restrictions.Copy(kept, file)
	}
	// Its own sandbox would otherwise let commands run unasked.
	kept.Set("sandbox.autoAllowBashIfSandboxed", false)
	text, err := json.Marshal(kept)
	if err != nil {
		return "", err
	}
	_, err = req.WriteScratch("project/.claude/settings.json", string(text))
	return filepath.Join(req.ScratchDir, "project"), err
}

func projectFiles(req connectors.Request) []string {
	files := []string{filepath.Join(req.Dir, ".claude", "settings.json")}
	if req.Origin != "" {
		files = append(files, filepath.Join(req.Origin, ".claude", "settings.json"))
	}
	for _, folder := range project.FoldersOf(req.Origin, req.Dir) {
		files = append(files, filepath.Join(folder, ".claude", "settings.local.json"))
	}
	return files
}
