package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) logsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "logs TASK-or-RUN", Aliases: []string{"log"}, Short: "Print the transcript of a task's runs, or of one run", Args: takes(1, 1),
		Example: "  agentco logs ACME-1\n  agentco logs -f ACME-1",
	}
	follow := cmd.Flags().BoolP("follow", "f", false, "go on until the work has ended; Ctrl-C leaves it running")
	s.addCompanyFlag(cmd)
	cmd.RunE = s.online(func(args []string) error {
		if couldBeID(args[0]) {
			// What is not the id of a run may still name a task.
			if run, err := client.Get[model.Run](s.ctx, s.api, "/runs/"+args[0]); err == nil {
				return s.printRun(run, *follow)
			}
		}
		id, err := s.idOf("task", args[0])
		if err != nil {
			return err
		}
		return s.printTask(id, *follow)
	})
	return cmd
}

func (s *session) printRun(run model.Run, follow bool) error {
	if follow {
		return s.newFollower(model.Task{}, true).followRun(s.ctx, run)
	}
	return s.printHistory(run)
}

func (s *session) printTask(id string, follow bool) error {
	if follow {
		f := s.newFollower(model.Task{Record: model.Record{ID: id}}, true)
		if err := f.followTask(s.ctx); err != nil {
			return err
		}
		if !s.out.JSON && f.task.LastRunID != nil {
			if err := f.report(); err != nil {
				return err
			}
		}
	}
	runs, err := s.runsOf(s.ctx, id)
	if err != nil {
		return err
	}
	switch {
	case len(runs) == 0:
		s.out.Remark("%s has had no run.", s.label("task", id))
	case !follow:
		return s.printHistory(runs...)
	}
	return nil
}

// printHistory goes page by page, since a transcript may not fit into memory.
func (s *session) printHistory(runs ...model.Run) error {
	t := transcript{session: s, whole: true}
	for _, run := range runs {
		t.run = run
		for history := (model.History{}); ; {
			var err error
			history, err = client.Get[model.History](s.ctx, s.api, "/runs/"+run.ID+"/history?after="+strconv.FormatInt(history.Cursor, 10))
			if err != nil {
				return err
			}
			for _, event := range history.Items {
				t.print(event)
			}
			if history.Next == nil {
				break
			}
		}
	}
	return nil
}
