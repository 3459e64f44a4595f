package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// windowsToolbox returns a PATH of the tools' own folders, since they need the files beside them.
// One that is missing fails the tests that use it.
func windowsToolbox() string {
	var folders []string
	for _, tool := range []string{"git", "node", "powershell", "cmd"} {
		if path, err := exec.LookPath(tool); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

// windowsEnvironment returns what Windows' programs expect, with the user's folders below root.
func windowsEnvironment(root string) []string {
	var env []string
	for _, name := range []string{"USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"} {
		env = append(env, name+"="+filepath.Join(root, "home"))
	}
	for _, name := range []string{"SystemRoot", "ComSpec", "PATHEXT"} {
		env = append(env, name+"="+os.Getenv(name))
	}
	return env
}
