package engine

import (
	"context"
	"os"

	"github.com/agentco/agentco/app/engine/editor"
	"github.com/agentco/agentco/db/model"
)

// OpenOptions say how a task's folder is opened.
type OpenOptions struct {
	Anyway   bool `json:"anyway,omitempty" doc:"Open it also while a sandbox can write it."`
	NoEditor bool `json:"noEditor,omitempty" doc:"Only ready the folder, for a caller that starts the editor itself."`
}

// Opened says where a task's folder was opened.
type Opened struct {
	Folder string `json:"folder"`
	Editor string `json:"editor" doc:"The program's name."`
}

// OpenFolder opens the folder of a task in the person's editor.
func (e *Engine) OpenFolder(ctx context.Context, taskID string, options OpenOptions) (Opened, error) {
	task, err := e.Store.Task(ctx, taskID)
	if err != nil {
		return Opened{}, err
	}
	if task.Folder == nil {
		return Opened{}, model.Errorf(model.Conflict, "%s has no folder: work on it has not begun, or its working copy has been removed.", task.Key)
	}
	opened := Opened{Folder: *task.Folder}
	if e.Folders.IsInSandbox(opened.Folder) && !options.Anyway {
		return opened, model.Errorf(model.Busy, "A sandbox is writing the folder of %s. An editor runs git there, which could start what the agent has planted, outside the sandbox. "+
			"Take the task over first, wait for the sandbox to end, or open it anyway.", task.Key)
	}
	if err := e.Folders.ReadyForEditor(ctx, task.ID); err != nil || options.NoEditor {
		return opened, err
	}
	found, err := editor.Find(editor.Search{Setting: e.Settings.Get().Editor, Getenv: os.Getenv, LookPath: e.CLIs.Find})
	if err != nil {
		return opened, err
	}
	opened.Editor = found.Name
	return opened, found.Start(opened.Folder, e.CLIs.PersonsEnvironment())
}
