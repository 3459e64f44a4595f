package agentcli

import (
	"github.com/kballard/go-shellquote"

	"github.com/agentco/agentco/tests/fakemodel"
)

// Read has the model read a file: with the CLI's own tool, or where it has none with a command.
func (c CLI) Read(path string) fakemodel.Step {
	switch c.Kind {
	case Claude:
		return fakemodel.Tool("Read", map[string]any{"file_path": path})
	case Gemini:
		return fakemodel.Tool("read_file", map[string]any{"file_path": path})
	case OpenCode:
		return fakemodel.Tool("read", map[string]any{"filePath": path})
	}
	return fakemodel.Shell(shellquote.Join("cat", path))
}
