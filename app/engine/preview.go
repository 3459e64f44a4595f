package engine

import (
	"context"

	"github.com/agentco/agentco/app/engine/preview"
)

func (e *Engine) startPreviews(ctx context.Context) {
	e.Previews = preview.NewManager(ctx, preview.Options{
		Store: e.Store, Folders: e.Folders, CLIs: e.CLIs, Settings: e.Settings, Home: e.Home, Executable: e.Executable, Log: e.Log,
		FindSandbox: func(ctx context.Context) (string, error) { return e.findSandbox(ctx, false) },
		TakePort:    e.ports.take, ReleasePorts: e.ports.release, Shell: shellCommand, Go: e.running.Go,
	})
}
