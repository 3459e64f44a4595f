package cli

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) startCommand(n noun) *cobra.Command {
	cmd := n.verb("start", "TASK...", "Start an operation for one task, or for all or none of several")
	cmd.Example = "  agentco task start ACME-1 ACME-2 --deadline 07:00 --wait\n" +
		`  agentco task start ACME-1 --on-busy rollback --message "Use the old parser"`
	cmd.Args = takes(1, -1)
	flags := newForm(cmd, deadlineField(),
		field{"on-busy", "onBusy", word("choice"), "if the task has an operation: queue (the default), reject, interrupt or rollback"})
	message := &flag{field: field{"message", "message", prose(), "a comment, made when the operation's turn comes" + fromStdin}}
	cmd.Flags().VarP(message, message.name, "m", message.help)
	key := cmd.Flags().String("idempotency-key", "", "repeating the command with this `key` starts nothing more")
	wait := waitFlag(cmd)
	flags = append(flags, message)
	cmd.RunE = s.online(func(args []string) error {
		if strings.ContainsFunc(*key, unicode.IsControl) {
			return usagef("--idempotency-key must be one line of text.")
		}
		if *key != "" && slices.ContainsFunc(flags[0].given, func(text string) bool { _, err := time.ParseDuration(text); return err == nil }) {
			return usagef("With --idempotency-key, give --deadline as a time: a duration would make each repeat another request.")
		}
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		ids := make([]string, len(args))
		for i, ref := range args {
			ids[i], err = s.idOf("task", ref)
			if err != nil {
				return err
			}
		}
		ops, err := s.start(ids, *key, body)
		if err != nil {
			return flags.explain(err)
		}
		return s.conclude(ops, *wait)
	})
	return cmd
}

func (s *session) start(taskIDs []string, key string, body record) ([]model.Operation, error) {
	if len(taskIDs) == 1 {
		op, err := client.PostOnce[model.Operation](s.ctx, s.api, "/tasks/"+taskIDs[0]+"/start", key, body)
		return []model.Operation{op}, err
	}
	body["taskIds"] = taskIDs
	batch, err := client.PostOnce[model.OperationBatch](s.ctx, s.api, "/companies/"+s.companyID+"/operations", key, body)
	return batch.Items, err
}

func waitFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("wait", false, `wait for the end and exit with it, as "agentco operation await" does`)
}

func deadlineField() field {
	return field{"deadline", "deadline", simple("when", func(text string) (any, error) { return parseDeadline(text, time.Now()) }),
		`when to stop and fail: 90m, 07:00 (the next), "2027-03-31 07:00", or RFC 3339`}
}

func parseDeadline(text string, now time.Time) (time.Time, error) {
	if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return now.Add(d), nil
	}
	if clock, err := time.Parse("15:04", text); err == nil {
		next := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
		if !next.After(now) {
			next = next.AddDate(0, 0, 1)
		}
		return next, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	return time.Time{}, usagef(`%q is not a duration such as 90m, or a time such as 07:00 or "2027-03-31 07:00".`, text)
}
