package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/agentco/agentco/connectors/project"
)

var (
	// trustOnly are the restrictions that no flag or policy can express. Gemini CLI has to read them itself.
	trustOnly = project.Restrictions{
		Lists: []string{
			"context.fileFiltering.customIgnoreFilePaths",
			"security.blockedEnvironmentVariables", "security.environmentVariableRedaction.blocked",
		},
		Switches: map[string]any{"security.environmentVariableRedaction.enabled": true},
	}
	// otherRestrictions hold without trust too: through the policy, or because they are the default below Auto.
	otherRestrictions = project.Restrictions{
		Lists: []string{"tools.exclude", "tools.confirmationRequired", "mcp.excluded"},
		Switches: map[string]any{
			"context.fileFiltering.respectGitIgnore": true, "context.fileFiltering.respectGeminiIgnore": true,
			"security.disableYoloMode": true, "security.disableAlwaysAllow": true,
		},
	}
	// inertSettings change how Gemini CLI looks or which model it asks, whatever their value.
	inertSettings = []string{
		"$schema", "ui", "theme", "model", "output", "privacy", "context.importFormat", "context.discoveryMaxDirs", "context.fileFiltering.enableRecursiveFileSearch",
		"general.vimMode", "general.previewFeatures", "general.enableAutoUpdate", "general.enableAutoUpdateNotification", "general.enableNotifications",
		"general.disableAutoUpdate", "general.disableUpdateNag", "general.enablePromptCompletion", "general.checkpointing", "general.retryFetchErrors",
	}
	// inertFiles are those in a .gemini that run nothing and allow nothing.
	inertFiles = []string{"settings.json", "GEMINI.md", "styleguide.md", "config.yaml"}
)

// projectConfig is a workspace's .gemini. Gemini CLI takes it whole, if it trusts the workspace, or not at all.
type projectConfig struct {
	settings project.Settings
	// harmless is set if it is missing, can only restrict, or is held by the sandbox.
	harmless bool
}

// readProjectConfig reads the .gemini of a run's folder. origin is the person's own checkout, if that is another.
// If the agent is sandboxed, whatever the folder allows or runs is no more than the agent may do.
func readProjectConfig(dir, origin string, sandboxed bool) (projectConfig, error) {
	path := filepath.Join(dir, ".gemini", "settings.json")
	f := projectConfig{settings: project.Settings{}}
	if err := project.ReadJSON(path, &f.settings); err != nil {
		return f, err
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	f.harmless = sandboxed || (err == nil || os.IsNotExist(err)) && f.onlyRestricts() &&
		!slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !slices.Contains(inertFiles, entry.Name()) })

	needsTrust := project.Settings{}
	trustOnly.Copy(needsTrust, f.settings)
	if !f.harmless && len(needsTrust) > 0 {
		return f, fmt.Errorf("%s hides files or variables from the model, and %s obeys that only together with the rest of the folder, "+
			"which can allow more or run code: move those settings to your own settings.json, or set the agent's autonomy to sandboxed or auto", path, name)
	}
	if origin == "" {
		return f, nil
	}
	var theirs project.Settings
	if err := project.ReadJSON(filepath.Join(origin, ".gemini", "settings.json"), &theirs); err != nil {
		return f, err
	}
	otherRestrictions.Copy(f.settings, theirs)
	return f, nil
}

func (f projectConfig) onlyRestricts() bool {
	kept := project.Settings{}
	trustOnly.Copy(kept, f.settings)
	otherRestrictions.Copy(kept, f.settings)
	for _, path := range inertSettings {
		if value := f.settings.Get(path); value != nil {
			kept.Set(path, value)
		}
	}
	if names := instructionNames(f.settings); len(names) > 0 && !slices.ContainsFunc(names, leadsOut) {
		kept.Set("context.fileName", f.settings.Get("context.fileName"))
	}
	return len(f.settings) == 0 || reflect.DeepEqual(kept, f.settings)
}

func leadsOut(path string) bool { return !filepath.IsLocal(path) }
