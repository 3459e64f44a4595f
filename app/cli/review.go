package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// findReview returns the newest review of a task that fits, or nil.
func (s *session) findReview(ctx context.Context, taskID string, fits func(model.Review) bool) (*model.Review, error) {
	reviews, err := client.List[model.Review](ctx, s.api, "/tasks/"+taskID+"/reviews")
	if i := slices.IndexFunc(reviews, fits); i >= 0 {
		return &reviews[i], nil
	}
	return nil, err
}

func (s *session) lastReview(taskID string, submissionID *string) (*model.Review, error) {
	return s.findReview(s.ctx, taskID, func(r model.Review) bool { return submissionID != nil && r.SubmissionID == *submissionID })
}

func (s *session) reviewIn(ctx context.Context, op model.Operation) (*model.Review, error) {
	return s.findReview(ctx, op.TaskID, func(r model.Review) bool { return r.OperationID == op.ID })
}

// reviewText leaves out the output of commands that passed. Evidence is set
// off by a bar, so that it cannot pass for a verdict.
func reviewText(review model.Review) string {
	lines := []string{fmt.Sprintf("Review of %s: %s", localTime(review.CreatedAt), review.Status)}
	if review.Status == model.ReviewUndecided {
		lines[0] += ", since the task has no --reviewer who had no hand in the work"
	}
	if review.Status == model.ReviewOutdated {
		lines[0] += ", since the task's criteria have changed"
	}
	for _, v := range review.Verdicts {
		result, criterion := "not judged", cmp.Or(v.Text, "$ "+v.Command)
		if v.Passed != nil {
			result = map[bool]string{true: "passed", false: "FAILED"}[*v.Passed]
		}
		if v.Judge != "" {
			result += " (" + v.Judge + ")"
		}
		lines = append(lines, terminal.Fit(fmt.Sprintf("%d. %s: %s", v.Number, result, criterion), 2*previewWidth))
		if v.Passed != nil && (v.Command == "" || !*v.Passed) {
			lines = append(lines, terminal.Indent("   │ ", v.Evidence))
		}
	}
	return strings.Join(lines, "\n")
}

func (s *session) listReviews(id string) error {
	reviews, err := client.List[model.Review](s.ctx, s.api, "/tasks/"+id+"/reviews")
	if err != nil {
		return err
	}
	var texts []string
	for _, review := range reviews {
		texts = append(texts, reviewText(review))
	}
	s.out.Result(record{"items": append([]model.Review{}, reviews...), "next": nil}, strings.Join(texts, "\n\n"))
	if len(reviews) == 0 && !s.out.JSON {
		s.out.Remark("%s has had no review.", s.label("task", id))
	}
	return nil
}

// showSubmitted prints a task, whose fields are text, with its submission and the last review of that.
func (s *session) showSubmitted(task record, text string) error {
	id := task.text("submissionId")
	submissions, err := client.List[model.Submission](s.ctx, s.api, "/tasks/"+task.text("id")+"/submissions")
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(submissions, func(one model.Submission) bool { return one.ID == id }); i >= 0 {
		submission := submissions[i]
		task["submission"] = submission
		heading := "Submitted by " + submission.AgentName
		if submission.FromLastText {
			heading = submission.AgentName + " did not submit. Its last text"
		}
		text += fmt.Sprintf("\n%s, %s\n%s\n", heading, localTime(submission.CreatedAt), terminal.Indent("   │ ", submission.Summary))
		for _, artifact := range submission.Artifacts {
			text += "   " + terminal.Fit("- "+strings.TrimSuffix(artifact.Path+artifact.URL+": "+artifact.Description, ": "), 4*previewWidth) + "\n"
		}
		if submission.CommitMessage != "" {
			text += "Commit message\n" + terminal.Indent("   │ ", submission.CommitMessage) + "\n"
		}
		for _, note := range submission.Notes {
			text += terminal.Indent("Note: ", note) + "\n"
		}
	}
	review, err := s.lastReview(task.text("id"), &id)
	if err != nil {
		return err
	}
	if review != nil {
		task["review"] = review
		text += "\n" + reviewText(*review)
	}
	if task["pullRequest"] != nil {
		whole, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+task.text("id"))
		if err != nil {
			return err
		}
		text += "\n" + pullRequestText(*whole.PullRequest)
	}
	s.out.Result(task, text)
	return nil
}

func (s *session) sendBackCommand(n noun) *cobra.Command {
	cmd := n.verb("send-back", "TASK", "Return submitted work to its agent, with the failed verdicts and new comments")
	cmd.Example = `  agentco task send-back ACME-1 -m "Keep the old flag working" --follow`
	message := &flag{field: field{"message", "body", prose(), "a comment to go with it" + fromStdin}}
	cmd.Flags().VarP(message, message.name, "m", message.help)
	flags := newForm(cmd, field{"agent", "assigneeAgentId", reference("agent"), "give it to another agent, which starts from the handoff"})
	return s.restarting(cmd, "send-back", "Sent back", append(flags, message))
}
