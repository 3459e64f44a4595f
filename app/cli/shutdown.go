package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) shutdownCommand() *cobra.Command {
	return &cobra.Command{
		Use: "shutdown", Short: "Close the app; live runs go on for a while", Args: takes(0, 0),
		Long: "Close the app. Live runs go on for the orphan grace (see \"agentco settings show\"), and the next app\n" +
			"takes them over. To end them, use \"agentco stop-all\" first.",
		RunE: func(*cobra.Command, []string) error {
			switch err := s.attach(); {
			case errors.Is(err, client.ErrNoApp):
				s.out.Result(record{"wasRunning": false, "liveTasks": []string{}, "liveRuns": []string{}}, "Agentco is not running.")
				return nil
			case err != nil:
				return err
			}
			return s.shutDown()
		},
	}
}

func (s *session) shutDown() error {
	live, err := s.liveRuns()
	if err != nil {
		// An app whose database is away must still close.
		s.out.Remark("Its live runs cannot be listed: %v", err)
	}
	settings, err := client.Get[api.Settings](s.ctx, s.api, "/settings")
	if err != nil && client.CodeOf(err) != model.Unavailable {
		return err
	}
	if err := s.closeApp(); err != nil {
		return err
	}
	keys, ids, subjects, text := []string{}, []string{}, []string{}, "Agentco has closed."
	for _, run := range live {
		ids, subjects = append(ids, run.ID), append(subjects, subjectOf(run))
		if run.TaskKey != "" {
			keys = append(keys, run.TaskKey)
		}
	}
	if grace, _ := time.ParseDuration(settings.OrphanGrace); len(live) > 0 {
		text += fmt.Sprintf(" Work on %s goes on for up to %s.\nStart Agentco within that time and it takes over; after it, the work is interrupted and can be resumed.",
			strings.Join(subjects, ", "), shortDuration(grace))
	}
	s.out.Result(record{"wasRunning": true, "liveTasks": keys, "liveRuns": ids, "orphanGrace": settings.OrphanGrace}, text)
	return nil
}

// closeApp returns when the app has let go of its data folder.
func (s *session) closeApp() error {
	closing, _ := s.dir.Server()
	if _, err := client.Post[struct{}](s.ctx, s.api, "/shutdown", nil); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); s.dir != "" && s.dir.Held(); time.Sleep(10 * time.Millisecond) {
		if now, _ := s.dir.Server(); now.PID != closing.PID {
			break
		}
		if time.Now().After(deadline) {
			return model.Errorf(model.Unavailable, "Agentco was asked to close, and process %d still holds %s.", closing.PID, s.dir)
		}
	}
	return nil
}
