package routine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine/schedule"
	"github.com/agentco/agentco/db/sqlite"
)

var Routines = db.NewTable[model.Routine]("routines", "routine", `SELECT r.*, r.token_hash IS NOT NULL AS has_webhook, k.key AS last_task_key, k.status AS last_task_status
		FROM routines r LEFT JOIN tasks k ON k.id = r.last_task_id`)

// Routine returns one routine.
func (s *Store) Routine(ctx context.Context, id string) (model.Routine, error) {
	return Routines.Read(ctx, s.core, id)
}

// Routines lists a company's routines, oldest first.
func (s *Store) Routines(ctx context.Context, companyID string, page model.Page) (model.List[model.Routine], error) {
	return Routines.Page(ctx, s.core, db.InCompany(companyID), page)
}

// CreateRoutine stores a new routine.
func (s *Store) CreateRoutine(ctx context.Context, companyID string, edit model.Edit[model.RoutineFields]) (model.Routine, error) {
	blank := model.Routine{CompanyID: companyID, RoutineFields: model.RoutineFields{Status: model.RoutineActive, TimeZone: "UTC", CatchUp: true, Priority: model.PriorityMedium}}
	return db.Creating(ctx, s.core, companyID, blank, edit, SaveRoutine)
}

// UpdateRoutine changes a routine. A new schedule, or the end of a pause, counts from now.
func (s *Store) UpdateRoutine(ctx context.Context, id string, edit model.Edit[model.RoutineFields]) (model.Routine, error) {
	return db.Updating(ctx, s.core, Routines, id, edit, SaveRoutine)
}

func SaveRoutine(t *db.Tx, r model.Routine, edit model.Edit[model.RoutineFields]) (model.Routine, error) {
	before := r.RoutineFields
	if err := edit(&r.RoutineFields); err != nil {
		return r, err
	}
	if err := model.CheckName("title", &r.Title); err != nil {
		return r, err
	}
	if err := model.CheckEnum("status", r.Status); err != nil {
		return r, err
	}
	if err := model.CheckEnum("priority", r.Priority); err != nil {
		return r, err
	}
	if err := db.Agents.CheckRef(t, "assigneeAgentId", &r.AssigneeAgentID, r.CompanyID); err != nil {
		return r, err
	}
	if err := db.Agents.CheckRef(t, "reviewerAgentId", &r.ReviewerAgentID, r.CompanyID); err != nil {
		return r, err
	}
	if err := db.Projects.CheckRef(t, "projectId", &r.ProjectID, r.CompanyID); err != nil {
		return r, err
	}
	if err := db.Workspaces.CheckRef(t, "workspaceId", &r.WorkspaceID, r.CompanyID); err != nil {
		return r, err
	}
	if err := model.CheckCriteria(r.Criteria); err != nil {
		return r, err
	}
	r.Schedule = strings.Join(strings.Fields(r.Schedule), " ")
	plan, err := parseSchedule(r.Schedule, r.TimeZone)
	switch {
	case err != nil:
		return r, err
	case plan == nil || r.Status == model.RoutinePaused:
		r.NextAt = nil
	case r.NextAt == nil || r.Schedule != before.Schedule || r.TimeZone != before.TimeZone:
		r.NextAt = new(model.At(plan.Next(t.Now.Time())))
	}
	values := sqlite.ColumnsOf(r.RoutineFields).With("company_id", r.CompanyID).With("next_at", r.NextAt)
	return Routines.Save(t, r.ID, values, r.Label(), model.OfCompany(r.CompanyID))
}

// parseSchedule returns nil for an empty expression.
func parseSchedule(expression, zoneName string) (*schedule.Schedule, error) {
	zone, err := schedule.Zone(zoneName)
	if err != nil {
		return nil, model.ErrorAt("timeZone", fmt.Sprintf("is not known: %v.", err),
			model.Errorf(model.Invalid, "timeZone: %v.", err))
	}
	if expression == "" {
		return nil, nil //nolint:nilnil // There is no schedule.
	}
	plan, err := schedule.Parse(expression, zone)
	if err != nil {
		return nil, model.ErrorAt("schedule", fmt.Sprintf(`cannot be used: %.200v. Write minute, hour, day, month and weekday, such as "0 9 * * mon-fri".`, err),
			model.Errorf(model.Invalid, `schedule: %.200v. Write minute, hour, day, month and weekday, such as "0 9 * * mon-fri".`, err))
	}
	return &plan, nil
}

// Upcoming returns the next five firings of a schedule.
func Upcoming(expression, zoneName string) ([]time.Time, error) {
	plan, err := parseSchedule(strings.TrimSpace(expression), zoneName)
	if plan == nil {
		return []time.Time{}, err
	}
	return plan.Upcoming(plan.Next(time.Now()), 5), nil
}

// SetWebhookToken stores the hash of a routine's token in place of any other. An empty secret revokes it.
func (s *Store) SetWebhookToken(ctx context.Context, id, secret string) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		r, err := Routines.Get(t, id)
		if err != nil {
			return err
		}
		hash, text := new(model.HashToken(secret)), " got a new webhook token"
		if secret == "" {
			hash, text = nil, " lost its webhook token"
		}
		_, err = Routines.SaveSaying(t, id, sqlite.Columns{"token_hash": hash}, r.Label()+text, model.OfCompany(r.CompanyID))
		return err
	})
}

// RemoveRoutine deletes a routine with its firings. Its tasks stay.
func (s *Store) RemoveRoutine(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, Routines, id, func(t *db.Tx, r model.Routine) error {
		return Routines.Remove(t, id, r.Label(), model.OfCompany(r.CompanyID))
	})
}
