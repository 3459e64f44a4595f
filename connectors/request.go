package connectors

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Check refuses a request that an agent CLI's command line could misread.
func (r Request) Check() error {
	if r.Autonomy != ReadOnly && r.Autonomy != Ask && r.Autonomy != Auto {
		return fmt.Errorf("%q is not an autonomy: use read_only, ask or auto", r.Autonomy)
	}
	// The punctuation is what cmd.exe acts on when it runs an npm shim.
	unsafe := func(c rune) bool { return unicode.IsControl(c) || strings.ContainsRune(`"%&<>^|`, c) }
	if strings.HasPrefix(r.Model, "-") || strings.ContainsFunc(r.Model, unsafe) {
		return fmt.Errorf("%q is not a model name: correct the model of the agent or its connector", r.Model)
	}
	return nil
}

// PromptNaming returns the prompt, with a pointer to the first of the
// instruction files that the workspace has. A CLI that is kept from a
// workspace's hooks and MCP servers, as it is below Auto, skips these files too.
func (r Request) PromptNaming(files ...string) string {
	if r.Autonomy == Auto || r.Session.ID != "" {
		return r.Prompt
	}
	for _, file := range files {
		if _, err := os.Stat(filepath.Join(r.Dir, file)); err == nil {
			return r.Prompt + "\n\nThis project's own instructions are in " + file + ". Read that file first.\n"
		}
	}
	return r.Prompt
}

// Scratch writes a file for the CLI to read, and returns its path.
func (r Request) Scratch(name, content string) (string, error) {
	path := filepath.Join(r.ScratchDir, name)
	return path, os.WriteFile(path, []byte(content), 0o600)
}
