package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

func (s *session) rewindCommand(n noun) *cobra.Command {
	cmd := n.verb("rewind", "TASK [RUN]", "Take a task's files and transcript back to before a run")
	cmd.Long = cmd.Short + ", by default its last work run.\n\nWithout --yes it only shows what would happen to each file."
	cmd.Example = "  agentco task rewind ACME-1\n  agentco task rewind ACME-1 --yes\n  agentco task rewind ACME-1 --undo"
	yes := cmd.Flags().BoolP("yes", "y", false, "change the files")
	undo := cmd.Flags().Bool("undo", false, "bring back what the last rewind took; later work that is in the way is rewound first")
	return s.aboutAnd(n, cmd, 0, 1, func(id string, more []string) error {
		runID := strings.Join(more, "")
		switch {
		case *undo && runID != "":
			return usagef("--undo takes no run: it undoes the task's last rewind.")
		case *undo:
			return s.undoRewind(id)
		}
		run, err := s.workRun(id, runID)
		if err != nil {
			return err
		}
		return s.rewind(run, *yes)
	})
}

// workRun returns a run of a task, or for no id its last work run that began.
func (s *session) workRun(taskID, runID string) (model.Run, error) {
	runs, err := client.List[model.Run](s.ctx, s.api, "/tasks/"+taskID+"/runs")
	i := slices.IndexFunc(runs, func(run model.Run) bool {
		return run.ID == runID || (runID == "" && run.Step == model.StepWork && run.StartedAt != nil)
	})
	switch key := s.label("task", taskID); {
	case err != nil:
		return model.Run{}, err
	case i >= 0:
		return runs[i], nil
	case runID == "":
		return model.Run{}, model.Errorf(model.NotFound, "%s has no work to rewind.", key)
	default:
		return model.Run{}, model.Errorf(model.NotFound, `%s has no run %q. "agentco task runs %[1]s" lists those it has.`, key, runID)
	}
}

func (s *session) rewind(run model.Run, confirmed bool) error {
	path := "/runs/" + run.ID + "/rewind"
	plan, err := client.Get[folders.RewindPlan](s.ctx, s.api, path)
	if err != nil {
		return err
	}
	s.out.Text(fmt.Sprintf("Going back to before %s's run of %s takes back %s, and changes %s.\n%s", run.AgentName, localTime(run.CreatedAt),
		count(plan.RunCount, "work run"), count(plan.FileCount, "file"), fileList(plan.Files, plan.FileCount)))
	if !confirmed {
		s.out.Data(plan)
		if len(plan.Conflicts) > 0 {
			return model.Errorf(model.Conflict, "%s cannot be rewound, since someone else has changed %s meanwhile. Undo or move that change first.", run.TaskKey, fileName(strings.Join(plan.Conflicts, ", ")))
		}
		return usagef("Nothing has changed yet. Add --yes to rewind %s.", run.TaskKey)
	}
	rewind, err := client.Post[model.Rewind](s.ctx, s.api, path, nil)
	if err != nil {
		return err
	}
	s.out.Result(rewind, fmt.Sprintf("Rewound %[1]s.\nGo on:  agentco task resume %[1]s --follow\nUndo:   agentco task rewind %[1]s --undo", run.TaskKey))
	return nil
}

func (s *session) undoRewind(taskID string) error {
	key := s.label("task", taskID)
	rewinds, err := client.List[model.Rewind](s.ctx, s.api, "/tasks/"+taskID+"/rewinds")
	if err != nil {
		return err
	}
	if len(rewinds) == 0 {
		return model.Errorf(model.NotFound, "%s has not been rewound.", key)
	}
	last := max(0, slices.IndexFunc(rewinds, func(rewind model.Rewind) bool { return rewind.Undoable }))
	rewind, err := client.Post[model.Rewind](s.ctx, s.api, "/rewinds/"+rewinds[last].ID+"/undo", nil)
	if err != nil {
		return err
	}
	s.out.Result(rewind, fmt.Sprintf("Undid the rewind of %s, which had changed %s.", key, count(rewind.FileCount, "file")))
	return nil
}
