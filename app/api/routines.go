package api

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine"
)

// RoutineWebhook is where a routine is fired from outside.
type RoutineWebhook struct {
	URL   string `json:"url"`
	Token string `json:"token" doc:"Shown this once. It is good for this URL alone."`
}

// SchedulePreview is when a schedule fires.
type SchedulePreview struct {
	Times []time.Time `json:"times" doc:"The next five firings."`
}

type scheduleQuery struct {
	Schedule string `query:"schedule"`
	TimeZone string `query:"timeZone" default:"UTC"`
}

func (a *api) routineRoutes() {
	s := a.Routines
	commands := func(r *model.RoutineFields) []string { return taskCommands(&model.TaskFields{Criteria: r.Criteria}) }
	kind[model.Routine, model.RoutineFields]{"routine", "routines", s.Routine, s.UpdateRoutine, s.RemoveRoutine, onlyAdminsSet("a command", commands)}.
		companyRoutes(a, s.Routines, s.CreateRoutine)
	listRoute(a, "/routines/{id}/firings", "List a routine's last 1,000 firings, newest first", s.Firings)
	handle(a, route{"POST /routines/{id}/firings", "fire-routine", "Fire a routine now", writers, http.StatusCreated},
		func(ctx context.Context, _ *Ref) (model.Firing, error) { return s.FireRoutine(ctx, target(ctx)) })
	handle(a, route{"GET /schedule-preview", "preview-schedule", "Check a schedule, and say when it fires", readers, 0},
		func(_ context.Context, in *scheduleQuery) (SchedulePreview, error) {
			times, err := routine.Upcoming(in.Schedule, in.TimeZone)
			return SchedulePreview{times}, err
		})
	handle(a, route{"POST /routines/{id}/token", "create-webhook-token", "Issue the token of a routine's webhook, in place of any other", admins, http.StatusCreated},
		func(ctx context.Context, _ *Ref) (RoutineWebhook, error) {
			if callerOf(ctx).once != nil {
				return RoutineWebhook{}, model.Errorf(model.Invalid, "This route takes no Idempotency-Key, since the token that it would repeat is not stored.")
			}
			hook := RoutineWebhook{URL: a.PageURL() + Prefix + "/routines/" + target(ctx) + "/webhook", Token: model.NewSecret()}
			return hook, s.SetWebhookToken(ctx, target(ctx), hook.Token)
		})
	handleEmpty(a, route{"DELETE /routines/{id}/token", "remove-webhook-token", "Revoke the token of a routine's webhook", admins, 0},
		func(ctx context.Context, _ *Ref) error { return s.SetWebhookToken(ctx, target(ctx), "") })

	// The guard of the other routes does not know this token, which is why it opens none of them.
	registerOperation(a, huma.Operation{
		OperationID: "call-webhook", Method: http.MethodPost, Path: Prefix + "/routines/{id}/webhook", DefaultStatus: http.StatusCreated,
		Summary:     "Fire a routine, with a body of any type that goes into its task",
		Description: "Takes the token of the routine's webhook.", Security: []map[string][]string{{"bearer": {}}},
	}, inJSON(a.callWebhook))
}

// webhookCall leaves its body unread until its token has been checked.
type webhookCall struct {
	Ref
	Key string `header:"Idempotency-Key" maxLength:"255"`

	request  *http.Request
	response http.ResponseWriter
}

// Resolve implements huma.Resolver.
func (in *webhookCall) Resolve(ctx huma.Context) []error {
	in.request, in.response = humago.Unwrap(ctx)
	return nil
}

func (a *api) callWebhook(ctx context.Context, in *webhookCall) (model.Firing, error) {
	if err := a.Routines.CheckWebhookToken(ctx, in.ID, secretOf(in.request)); err != nil {
		return model.Firing{}, err
	}
	body, err := readWhole(in.request)
	if err != nil {
		return model.Firing{}, err
	}
	var once *db.Idempotency
	if in.Key != "" {
		// Each routine's caller has keys of its own.
		once = &db.Idempotency{Key: in.ID + "/" + in.Key, Request: fmt.Sprintf("%x", sha256.Sum256(body))}
	}
	firing, err := a.Routines.FireWebhook(db.WithIdempotency(ctx, once), in.ID, string(body))
	if once != nil && once.Replayed {
		in.response.Header().Set(replayedHeader, "true")
	}
	return firing, err
}
