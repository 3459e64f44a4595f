package spawn_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A child that is made elsewhere opens a console on Windows.
func TestOnlyThisPackageMakesChildProcesses(t *testing.T) {
	makesChild := regexp.MustCompile(`\b(exec\.Command|exec\.CommandContext|os\.StartProcess|syscall\.ForkExec)\(|exec\.Cmd\{`)
	root := os.DirFS(filepath.Join("..", ".."))
	var makers []string
	require.NoError(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (path == "tests" || path == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !strings.HasSuffix(path, "_linux.go") {
			source, err := fs.ReadFile(root, path)
			if makesChild.Match(source) {
				makers = append(makers, path)
			}
			return err
		}
		return nil
	}))
	require.Equal(t, []string{"connectors/spawn/spawn.go"}, makers)
}
