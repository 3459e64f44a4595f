package opencode

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// refusePlugins keeps OpenCode out of a project that has plugins, unless the
// agent may run commands. OpenCode runs them even with the project's
// configuration turned off, and with --pure.
func refusePlugins(req connectors.Request) error {
	if req.Autonomy.Unasked() {
		return nil
	}
	// What is in the home folder is the user's own.
	for dir := req.Dir; dir != req.Program.Home(); dir = filepath.Dir(dir) {
		if file := pluginIn(os.DirFS(dir)); file != "" {
			return fmt.Errorf("OpenCode would run the plugins of %s unasked: set the agent's autonomy to sandboxed or auto, or remove them",
				filepath.Join(dir, file))
		}
		if project.IsTop(dir) || dir == filepath.Dir(dir) {
			break
		}
	}
	return nil
}

// pluginIn returns a file of the folder that is a plugin or may name one.
func pluginIn(folder fs.FS) string {
	if scripts, _ := fs.Glob(folder, ".opencode/plugin*/*.[jt]s"); len(scripts) > 0 {
		return scripts[0]
	}
	for _, file := range projectFiles {
		// An escape could spell the key in another way.
		if text, _ := fs.ReadFile(folder, file); bytes.Contains(text, []byte(`"plugin`)) || bytes.Contains(text, []byte(`\u00`)) {
			return file
		}
	}
	return ""
}
