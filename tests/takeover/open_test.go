//go:build linux

package takeover_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestFolderOpensInTheEditorOfTheSetting(t *testing.T) {
	s, programs := newShop(t, model.IsolationShared), harness.TempDir(t)
	folder := filepath.Dir(write(t, harness.TempDir(t), "a $(touch x); 'shop'/README", ""))
	s.configure(fields{"localPath": folder})
	const script = "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.new\"; mv \"$0.new\" \"$0.opened\"\n"
	setEditor := func(command string) { harness.Patch[fields](s, "/settings", fields{"editor": command}) }
	setEditor(write(t, programs, "paint", script) + " --new-window")
	unbegun := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Later"})
	assert.Contains(t, s.refused(http.MethodPost, "/tasks/"+unbegun.ID+"/open", nil), "has no folder")

	task := s.atRest(s.Assign(s.Script("true")), model.TaskDone)
	path := "/tasks/" + task.ID + "/open"
	assert.Equal(t, engine.Opened{Folder: folder, Editor: "paint"}, harness.Post[engine.Opened](s, path, nil))
	harness.Until(t, "the editor to start", func() bool { return read(programs, "paint.opened") != "" })
	assert.Equal(t, "--new-window\n"+folder+"\n", read(programs, "paint.opened"))
	assert.Equal(t, folder+"\n", s.Exec(s.Dir, "task", "open", task.Key, "--print").Stdout)

	setEditor(write(t, programs, "vim", script))
	assert.Contains(t, s.refused(http.MethodPost, path, nil), "needs a terminal")
	s.inTerminal("task", "open", task.Key).ends()
	assert.Equal(t, folder+"\n", read(programs, "vim.opened"))

	setEditor(filepath.Join(programs, "missing"))
	assert.Contains(t, s.refused(http.MethodPost, path, nil), "there is no such program")
}

func TestEditorsGitRunsNothingThatASandboxedAgentWrote(t *testing.T) {
	s, marks := newShop(t, model.IsolationWorktree), harness.TempDir(t)
	write(t, s.Dir, "clean.sh", "#!/bin/sh\ncat\n")
	write(t, s.Dir, "hooks/pre-commit", "#!/bin/sh\n")
	s.Write(".gitattributes", "README filter=tidy\n")
	s.commit()
	s.git("config", "filter.tidy.clean", "./clean.sh")
	s.git("config", "core.hooksPath", "hooks")
	task := s.working("for file in clean.sh hooks/pre-commit; do echo 'touch " + marks + "/ran' >> $file; done")
	path := "/tasks/" + task.ID + "/open"
	assert.Contains(t, s.refused(http.MethodPost, path, fields{"noEditor": true}), "A sandbox is writing the folder")
	harness.Post[engine.Opened](s, path, fields{"noEditor": true, "anyway": true})

	write(t, *task.Folder, "finish", "")
	s.atRest(task, model.TaskInReview)
	harness.Post[engine.Opened](s, path, fields{"noEditor": true})
	write(t, *task.Folder, "README", "A better shop.\n")
	harness.Git(t, *task.Folder, "commit", "--all", "--message", "Say more")
	assert.NoFileExists(t, filepath.Join(marks, "ran"))
}
