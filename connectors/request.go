package connectors

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Check refuses a request whose autonomy is unknown, or whose model or effort a command line could misread as an
// option or a command.
func (r Request) Check() error {
	if !slices.Contains(r.Autonomy.Values(), string(r.Autonomy)) {
		return fmt.Errorf("%q is not an autonomy: use read_only, ask, sandboxed or auto", r.Autonomy)
	}
	if r.Autonomy == Sandboxed && !r.Confined {
		return errors.New("the autonomy is sandboxed, and the run has no sandbox")
	}
	// The punctuation is what cmd.exe acts on when it runs an npm shim.
	unsafe := func(c rune) bool { return unicode.IsControl(c) || strings.ContainsRune(`"%&<>^|`, c) }
	if strings.HasPrefix(r.Model, "-") || strings.ContainsFunc(r.Model, unsafe) {
		return fmt.Errorf("%q is not a model name: correct the model of the agent or its connector", r.Model)
	}
	if strings.HasPrefix(r.Effort, "-") || strings.ContainsFunc(r.Effort, unsafe) {
		return fmt.Errorf("%q is not a level of effort: correct the effort of the task or its agent", r.Effort)
	}
	return nil
}

// WriteScratch writes a file for the CLI to read, and returns its path.
func (r Request) WriteScratch(name, content string) (string, error) {
	path := filepath.Join(r.ScratchDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(content), 0o600)
}
