package db

import (
	"context"
	"strings"
	"time"

	"github.com/agentco/agentco/db/routine/schedule"
)

// RoutineStatus says whether a routine fires by itself.
type RoutineStatus string

// The statuses of a routine.
const (
	RoutineActive RoutineStatus = "active"
	RoutinePaused RoutineStatus = "paused"
)

// RoutineFields are the fields of a routine that can be set.
type RoutineFields struct {
	Title           string              `json:"title" doc:"Its own, and that of its tasks."`
	Description     string              `json:"description"`
	Status          RoutineStatus       `json:"status" enum:"active,paused" doc:"A paused routine fires only by hand."`
	Schedule        string              `json:"schedule" doc:"A cron expression of five fields, or a word such as @daily; empty for none."`
	TimeZone        string              `json:"timeZone" doc:"The IANA zone of the schedule; by default UTC."`
	CatchUp         bool                `json:"catchUp" doc:"Fire once for any number of missed firings, as by default, or not at all."`
	Overlap         bool                `json:"overlap" doc:"Make a task even while the last one is open."`
	Priority        Priority            `json:"priority" enum:"urgent,high,medium,low"`
	AssigneeAgentID *string             `json:"assigneeAgentId" doc:"Without one, its tasks go to the backlog."`
	ReviewerAgentID *string             `json:"reviewerAgentId"`
	ProjectID       *string             `json:"projectId"`
	WorkspaceID     *string             `json:"workspaceId"`
	Criteria        JSONList[Criterion] `json:"criteria"`
}

// Routine makes a task on a schedule, or when its webhook is called.
type Routine struct {
	Record
	RoutineFields
	CompanyID      string      `json:"companyId"`
	HasWebhook     bool        `json:"hasWebhook" doc:"Whether a token for its webhook has been issued."`
	NextAt         *Time       `json:"nextAt" format:"date-time" doc:"Null while it is paused or has no schedule."`
	LastTaskID     *string     `json:"lastTaskId"`
	LastTaskKey    *string     `json:"lastTaskKey"`
	LastTaskStatus *TaskStatus `json:"lastTaskStatus" enum:"backlog,todo,in_progress,in_review,blocked,done,cancelled"`
	TokenHash      *string     `json:"-"`
}

func (r Routine) label() string { return "Routine " + r.Title }

var routines = table[Routine]{
	name: "routines", noun: "routine",
	query: `SELECT r.*, r.token_hash IS NOT NULL AS has_webhook, k.key AS last_task_key, k.status AS last_task_status
		FROM routines r LEFT JOIN tasks k ON k.id = r.last_task_id`,
}

// Routine returns one routine.
func (s *Store) Routine(ctx context.Context, id string) (Routine, error) {
	return routines.read(ctx, s, id)
}

// Routines lists a company's routines, oldest first.
func (s *Store) Routines(ctx context.Context, companyID string, page Page) (List[Routine], error) {
	return routines.page(ctx, s, inCompany(companyID), page)
}

// CreateRoutine stores a new routine.
func (s *Store) CreateRoutine(ctx context.Context, companyID string, edit Edit[RoutineFields]) (Routine, error) {
	blank := Routine{CompanyID: companyID, RoutineFields: RoutineFields{Status: RoutineActive, TimeZone: "UTC", CatchUp: true, Priority: PriorityMedium}}
	return creating(ctx, s, companyID, blank, edit, (*tx).saveRoutine)
}

// UpdateRoutine changes a routine. A new schedule, or the end of a pause, counts from now.
func (s *Store) UpdateRoutine(ctx context.Context, id string, edit Edit[RoutineFields]) (Routine, error) {
	return updating(ctx, s, routines, id, edit, (*tx).saveRoutine)
}

func (t *tx) saveRoutine(r Routine, edit Edit[RoutineFields]) (Routine, error) {
	before := r.RoutineFields
	if err := edit(&r.RoutineFields); err != nil {
		return r, err
	}
	if err := checkName("title", &r.Title); err != nil {
		return r, err
	}
	if err := checkOneOf("status", r.Status, RoutineActive, RoutinePaused); err != nil {
		return r, err
	}
	if err := checkOneOf("priority", r.Priority, PriorityUrgent, PriorityHigh, PriorityMedium, PriorityLow); err != nil {
		return r, err
	}
	if err := agents.checkRef(t, "assigneeAgentId", &r.AssigneeAgentID, r.CompanyID); err != nil {
		return r, err
	}
	if err := agents.checkRef(t, "reviewerAgentId", &r.ReviewerAgentID, r.CompanyID); err != nil {
		return r, err
	}
	if err := projects.checkRef(t, "projectId", &r.ProjectID, r.CompanyID); err != nil {
		return r, err
	}
	if err := workspaces.checkRef(t, "workspaceId", &r.WorkspaceID, r.CompanyID); err != nil {
		return r, err
	}
	if err := checkCriteria(r.Criteria); err != nil {
		return r, err
	}
	r.Schedule = strings.Join(strings.Fields(r.Schedule), " ")
	plan, err := parseSchedule(r.Schedule, r.TimeZone)
	switch {
	case err != nil:
		return r, err
	case plan == nil || r.Status == RoutinePaused:
		r.NextAt = nil
	case r.NextAt == nil || r.Schedule != before.Schedule || r.TimeZone != before.TimeZone:
		r.NextAt = new(At(plan.Next(t.now.Time())))
	}
	values := columnsOf(r.RoutineFields).with("company_id", r.CompanyID).with("next_at", r.NextAt)
	return routines.save(t, r.ID, values, r.label(), ofCompany(r.CompanyID))
}

// parseSchedule returns nil for an empty expression.
func parseSchedule(expression, zoneName string) (*schedule.Schedule, error) {
	zone, err := schedule.Zone(zoneName)
	if err != nil {
		return nil, Errorf(Invalid, "timeZone: %v.", err)
	}
	if expression == "" {
		return nil, nil //nolint:nilnil // There is no schedule.
	}
	plan, err := schedule.Parse(expression, zone)
	if err != nil {
		return nil, Errorf(Invalid, `schedule: %.200v. Write minute, hour, day, month and weekday, such as "0 9 * * mon-fri".`, err)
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
	return s.write(ctx, func(t *tx) error {
		r, err := routines.get(t, id)
		if err != nil {
			return err
		}
		hash, text := new(hashToken(secret)), " got a new webhook token"
		if secret == "" {
			hash, text = nil, " lost its webhook token"
		}
		_, err = routines.saveSaying(t, id, columns{"token_hash": hash}, r.label()+text, ofCompany(r.CompanyID))
		return err
	})
}

// RemoveRoutine deletes a routine with its firings. Its tasks stay.
func (s *Store) RemoveRoutine(ctx context.Context, id string) error {
	return removing(ctx, s, routines, id, func(t *tx, r Routine) error {
		return routines.remove(t, id, r.label(), ofCompany(r.CompanyID))
	})
}
