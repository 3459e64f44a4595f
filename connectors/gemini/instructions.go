package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// instructionNames returns the setting context.fileName, which is one name or several.
func instructionNames(settings project.Settings) []string {
	if one, ok := settings.Get("context.fileName").(string); ok {
		return []string{one}
	}
	return settings.Strings("context.fileName")
}

// instructions returns a project's GEMINI.md files and what they import, for
// the prompt. Gemini CLI reads them only in a workspace that it trusts.
func instructions(req connectors.Request, f projectConfig) (string, error) {
	var user project.Settings
	if err := project.ReadJSON(filepath.Join(home(req.Program), "settings.json"), &user); err != nil {
		return "", err
	}
	names := slices.Concat(instructionNames(f.settings), instructionNames(user), []string{"GEMINI.md"})
	folders := project.Folders(req.Dir)
	// An os.Root keeps links and imports from leading out of the repository.
	root, err := os.OpenRoot(folders[0])
	if err != nil {
		return "", err
	}
	defer root.Close()

	var queue, shown []string
	for _, folder := range folders {
		for _, name := range names {
			queue = append(queue, filepath.Join(".", strings.TrimPrefix(folder, folders[0]), name))
		}
	}
	imports := regexp.MustCompile(`(?:^|\s)@(\S+)`)
	var text strings.Builder
	for i := 0; i < len(queue); i++ {
		path := queue[i]
		if _, err := root.Stat(path); err != nil || slices.Contains(shown, path) {
			continue
		}
		content, err := project.Read(filepath.Join(folders[0], path))
		if err != nil {
			return "", err
		}
		shown = append(shown, path)
		fmt.Fprintf(&text, "\n\n# The project's instructions in %s\n\n%s", filepath.ToSlash(path), content)
		for _, match := range imports.FindAllSubmatch(content, -1) {
			queue = append(queue, filepath.Join(filepath.Dir(path), string(match[1])))
		}
	}
	if len(shown) > 0 {
		fmt.Fprintf(&text, "\n\nA subfolder may have a %s of its own. Read that before you work there.\n", names[0])
	}
	return text.String(), nil
}
