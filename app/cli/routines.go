package cli

import (
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func routineNoun() noun {
	return noun{
		name: "routine", plural: "routines", short: "Routines, which make a task on a schedule or when a webhook is called",
		owner: "company", title: "title", subject: "title", subjectUsage: "TITLE",
		fields: append([]field{
			titleField(),
			{"status", "status", word("status"), "active or paused"},
			{"schedule", "schedule", word("cron"), "minute, hour, day, month and weekday, or a word such as @daily"},
			{"time-zone", "timeZone", word("zone"), "the IANA zone of the schedule, such as Europe/Berlin (default UTC)"},
			{"next", "nextAt", instant(), ""},
			{"webhook", "hasWebhook", onOff(), ""},
			{"last-task", "lastTaskKey", kind{}, ""},
			{"catch-up", "catchUp", onOff(), "fire once for missed firings (the default); --catch-up=false drops them"},
			{"overlap", "overlap", onOff(), "make a task even while the last one is open"},
			descriptionField(),
			{"priority", "priority", word("level"), "urgent, high, medium or low"},
			{"assignee", "assigneeAgentId", link("agent"), "who works on its tasks"},
			{"project", "projectId", link("project"), "the project that its tasks belong to"},
			{"workspace", "workspaceId", link("workspace"), "where its tasks are worked on"},
		}, reviewFields()...),
		columns: []string{"status", "schedule", "time-zone", "next", "webhook", "assignee", "last-task", "title"},
		examples: map[string]string{
			"add":     `"Update dependencies" --schedule "0 9 * * mon" --time-zone Europe/Berlin --assignee Ada`,
			"list":    "--json",
			"show":    `"Update dependencies"`,
			"edit":    `"Update dependencies" --status paused`,
			"remove":  `"Update dependencies"`,
			"run":     `"Update dependencies"`,
			"history": `"Update dependencies"`,
			"token":   "\"Triage the report\"\n\"Triage the report\" --revoke",
		},
	}
}

func (s *session) routineCommand() *cobra.Command {
	n := routineNoun()
	token := n.verb("token", "ROUTINE", "Issue the token of a routine's webhook, in place of any other")
	revoke := token.Flags().Bool("revoke", false, "take the token away, and issue none")
	cmd := group(n.name, n.short, s.addCommand(n), s.listCommand(n), s.editCommand(n), s.removeCommand(n),
		s.about(n, token, func(id string) error { return s.webhookToken(n.path(id), *revoke) }),
		s.about(n, n.verb("show", "ROUTINE", "Show one routine, with its next firings", "get", "view"), s.showRoutine),
		s.about(n, n.verb("run", "ROUTINE", "Fire a routine now; fails unless that makes a task"), s.runRoutine),
		s.about(n, n.verb("history", "ROUTINE", "List a routine's firings, newest first"), s.listFirings))
	cmd.Aliases = []string{n.plural}
	s.addCompanyFlag(cmd)
	return cmd
}

func (s *session) showRoutine(id string) error {
	r, err := client.Get[record](s.ctx, s.api, "/routines/"+id)
	if err != nil {
		return err
	}
	fields := routineNoun().all()
	if r["nextAt"] != nil {
		query := url.Values{"schedule": {r.text("schedule")}, "timeZone": {r.text("timeZone")}}
		preview, err := client.Get[record](s.ctx, s.api, "/schedule-preview?"+query.Encode())
		if err != nil {
			return err
		}
		r["upcoming"] = preview["times"]
		lines := kind{show: func(s *session, value any) string { return instant().displayAll(s, value, "\n") }}
		fields = append(fields, field{"upcoming", "upcoming", lines, ""})
	}
	s.out.Result(r, s.describe(r, fields))
	return nil
}

func (s *session) runRoutine(id string) error {
	firing, err := client.Post[model.Firing](s.ctx, s.api, "/routines/"+id+"/firings", nil)
	switch {
	case err != nil:
		return err
	case firing.Outcome != model.FiringCreated:
		s.out.Result(firing, "It made no task. "+firing.Detail)
		return errFailed
	}
	s.out.Result(firing, fmt.Sprintf("Routine %s made %s.", s.label("routine", id), *firing.TaskKey))
	return nil
}

func (s *session) listFirings(id string) error {
	all, err := client.List[record](s.ctx, s.api, "/routines/"+id+"/firings")
	if err != nil {
		return err
	}
	s.tabulate(all, []field{
		{"when", "createdAt", instant(), ""}, {"cause", "cause", kind{}, ""}, {"outcome", "outcome", kind{}, ""},
		{"task", "taskKey", kind{}, ""}, {"status", "taskStatus", kind{}, ""}, {"detail", "detail", kind{}, ""},
	}, "It has not fired yet.")
	return nil
}

func (s *session) webhookToken(path string, revoke bool) error {
	if revoke {
		err := client.Delete(s.ctx, s.api, path+"/token")
		if err != nil {
			return err
		}
		s.out.Result(record{"revoked": true}, "Revoked the token.")
		return nil
	}
	hook, err := client.Post[api.RoutineWebhook](s.ctx, s.api, path+"/token", nil)
	if err != nil {
		return err
	}
	s.out.Remark(`POST to %s with "Authorization: Bearer" and this token, which is shown only this once.`, hook.URL)
	s.out.Result(hook, hook.Token)
	return nil
}
