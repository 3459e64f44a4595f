package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/preview"
	"github.com/agentco/agentco/db/model"
)

func (s *session) previewCommand(n noun) *cobra.Command {
	cmd := n.verb("preview", "TASK", "Serve a task's work with its workspace's preview command, and print the link")
	cmd.Example = "  agentco workspace edit . --preview-command 'npm run dev -- --port $AGENTCO_PORT'\n  agentco task preview ACME-1"
	stop := cmd.Flags().Bool("stop", false, "end the preview")
	return s.about(n, cmd, func(id string) error {
		path := n.path(id) + "/preview"
		if !*stop {
			return s.startPreview(path)
		}
		if err := client.Delete(s.ctx, s.api, path); err != nil {
			return err
		}
		s.out.Result(preview.Preview{Status: preview.Off}, "The preview of "+s.label("task", id)+" is off.")
		return nil
	})
}

func (s *session) startPreview(path string) error {
	state, err := client.Post[preview.Preview](s.ctx, s.api, path, nil)
	// The log is shown as it grows, since a server on the wrong port says so only there.
	shown := ""
	for err == nil && state.Status == preview.Starting {
		time.Sleep(200 * time.Millisecond)
		state, err = client.Get[preview.Preview](s.ctx, s.api, path)
		if news := strings.TrimSuffix(linesAfter(shown, state.Log), "\n"); news != "" {
			s.out.Remark("%s", news)
		}
		shown = state.Log
	}
	if err != nil {
		return err
	}
	if state.Status != preview.Ready {
		return model.Errorf(model.Conflict, "%s", cmp.Or(state.Detail, "The preview was stopped."))
	}
	s.out.Result(state, state.URL)
	return nil
}

// linesAfter returns what a log has gained since it was shown. It may have lost lines at its start meanwhile.
func linesAfter(shown, log string) string {
	for !strings.HasPrefix(log, shown) {
		_, shown, _ = strings.Cut(shown, "\n")
	}
	return log[len(shown):]
}
