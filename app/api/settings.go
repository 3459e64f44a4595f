package api

import (
	"context"
	"strconv"

	"github.com/agentco/agentco/app/engine/settings"
)

// SettingsFields are the settings. A duration is a number with its unit, such as 30s or 15m.
type SettingsFields struct {
	MaxRuns       int    `json:"maxRuns" doc:"How many runs may be live at once; 0 starts none."`
	LeaseTTL      string `json:"leaseTtl" doc:"How long a worker may give no sign of life before its run is interrupted."`
	StopGrace     string `json:"stopGrace" doc:"How long an agent gets to end by itself before it is killed."`
	OrphanGrace   string `json:"orphanGrace" doc:"How long a worker goes on without the app."`
	ApprovalWait  string `json:"approvalWait" doc:"How long a run holds its folder for a tool call that waits for an answer."`
	OutagePause   string `json:"outagePause" doc:"The first pause before a provider that is unavailable is tried again. It doubles up to 60 times this, and after 720 times this you are told."`
	BackupsKept   int    `json:"backupsKept" doc:"How many daily backups are kept; 0 makes none."`
	RetentionDays int    `json:"retentionDays" doc:"How long the transcripts and checkpoints of closed tasks are kept; 0 for ever."`
	WarmFoldersMB int    `json:"warmFoldersMb" doc:"How many megabytes the warm folders may take, which spare later tasks their checkout and set-up; 0 keeps none."`
	KeepAwake     bool   `json:"keepAwake" doc:"Keep the computer from sleeping while runs are live or tasks wait for a reset."`
	PreviewIdle   string `json:"previewIdle" doc:"How long a preview goes on without a request."`
	Editor        string `json:"editor" text:"line" doc:"The program, with any arguments, that opens a task's folder. When empty, one is looked for."`
	PublicURL     string `json:"publicUrl" text:"line" doc:"The HTTPS address of your own proxy or tunnel, whose Host and Origin are then admitted. When empty, only this computer's are."`
}

// Settings are the settings in force.
type Settings struct {
	SettingsFields
	Overridden map[string]string `json:"overridden" doc:"The settings that the environment fixes, each with its variable."`
}

func settingsOf(values settings.Values) Settings {
	return Settings{SettingsFields{
		values.MaxRuns, values.LeaseTTL.String(), values.StopGrace.String(), values.OrphanGrace.String(),
		values.ApprovalWait.String(), values.OutagePause.String(), values.BackupsKept, values.RetentionDays, values.WarmFoldersMB, values.KeepAwake,
		values.PreviewIdle.String(), values.Editor, values.PublicURL,
	}, values.Overridden}
}

func (a *api) settingsRoutes() {
	handle(a, route{"GET /settings", "get-settings", "Get the settings", readers, 0},
		func(context.Context, *struct{}) (Settings, error) { return settingsOf(a.Settings.Get()), nil })
	handle(a, route{"PATCH /settings", "update-settings", "Change some settings", admins, 0}, a.updateSettings)
}

func (a *api) updateSettings(ctx context.Context, in *edit[SettingsFields]) (Settings, error) {
	byName := func(f SettingsFields) map[string]string {
		return map[string]string{
			"maxRuns": strconv.Itoa(f.MaxRuns), "leaseTtl": f.LeaseTTL, "stopGrace": f.StopGrace, "orphanGrace": f.OrphanGrace,
			"approvalWait": f.ApprovalWait, "outagePause": f.OutagePause, "backupsKept": strconv.Itoa(f.BackupsKept), "retentionDays": strconv.Itoa(f.RetentionDays),
			"warmFoldersMb": strconv.Itoa(f.WarmFoldersMB), "keepAwake": strconv.FormatBool(f.KeepAwake), "previewIdle": f.PreviewIdle, "editor": f.Editor, "publicUrl": f.PublicURL,
		}
	}
	fields := settingsOf(a.Settings.Get()).SettingsFields
	before := byName(fields)
	if err := in.Body.apply(&fields); err != nil {
		return Settings{}, err
	}
	changed := byName(fields)
	for name, text := range before {
		if changed[name] == text {
			delete(changed, name)
		}
	}
	values, err := a.Settings.Change(ctx, changed)
	return settingsOf(values), err
}
