package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
)

func settingsFields() []field {
	keepAwake := onOff()
	keepAwake.show = yesNo().show
	return []field{
		{"max-runs", "maxRuns", number(), "how many runs may be live at once; 0 starts none"},
		{"lease-ttl", "leaseTtl", word("duration"), "how long a worker may give no sign of life before its run is interrupted"},
		{"stop-grace", "stopGrace", word("duration"), "how long an agent gets to end by itself before it is killed"},
		{"orphan-grace", "orphanGrace", word("duration"), "how long a worker goes on without the app"},
		{"approval-wait", "approvalWait", word("duration"), "how long a run holds its folder for a tool call that waits for an answer"},
		{"outage-pause", "outagePause", word("duration"), "the first pause before a provider that is unavailable is tried again"},
		{"backups-kept", "backupsKept", number(), "how many daily backups are kept; 0 makes none"},
		{"retention-days", "retentionDays", number(), "how long the transcripts and checkpoints of closed tasks are kept; 0 for ever"},
		{"warm-folders-mb", "warmFoldersMb", number(), "how many megabytes of folders are kept for later tasks; 0 keeps none"},
		{"keep-awake", "keepAwake", keepAwake, "keep the computer from sleeping while runs are live or tasks wait for a reset"},
		{"preview-idle", "previewIdle", word("duration"), "how long a preview goes on without a request"},
		{"editor", "editor", word("command"), "the program that opens a task's folder; empty to look for one"},
		{"public-url", "publicUrl", word("address"), "the HTTPS address of your own proxy or tunnel, for a phone; empty for none"},
	}
}

func (s *session) settingsCommand() *cobra.Command {
	n := noun{name: "settings", examples: map[string]string{"edit": "--max-runs 2 --orphan-grace 1h"}}
	show, edit := n.verb("show", "", "Show the settings", "get", "list", "ls"), n.verb("edit", "", "Change some settings", "update", "set")
	show.Args, edit.Args = takes(0, 0), takes(0, 0)
	show.RunE = s.online(func([]string) error { return s.printSettings(client.Get[record](s.ctx, s.api, "/settings")) })
	flags := newForm(edit, settingsFields()...)
	edit.RunE = s.online(func([]string) error {
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		return flags.explain(s.printSettings(s.patch("/settings", body)))
	})
	return group(n.name, "The app's settings", show, edit)
}

func (s *session) printSettings(settings record, err error) error {
	if err != nil {
		return err
	}
	overridden, _ := settings["overridden"].(map[string]any)
	var rows [][]string
	for _, f := range settingsFields() {
		if variable := record(overridden).text(f.key); variable != "" {
			f.help += " (fixed by " + variable + ")"
		}
		rows = append(rows, []string{f.name, f.kind.display(s, settings[f.key]), f.help})
	}
	s.out.Result(settings, terminal.Table(rows))
	return nil
}
