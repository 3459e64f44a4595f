package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ReservationPrefix starts the holder of a lease that neither a run nor an operation has.
const ReservationPrefix = "reservation-"

// Reservation holds a task and a folder as a run does, for something that the app does outside any run.
type Reservation struct {
	// Holder is made by NewReservation.
	Holder, TaskID, Folder string
	// Label names it for people, such as "a rewind of ACME-12".
	Label string
}

// NewReservation returns a reservation that has not been granted.
func NewReservation(taskID, folder, label string) Reservation {
	return Reservation{Holder: ReservationPrefix + sqlite.NewID(), TaskID: taskID, Folder: folder, Label: label}
}

// Reserve grants a reservation or fails with Busy. In the same transaction it
// first frees the leases of owed, which are holders whose own release failed.
func (s *Store) Reserve(ctx context.Context, r Reservation, owed []string) error {
	return s.Write(ctx, func(t *Tx) error {
		if err := t.RefuseIfAny(model.Busy, "SELECT key FROM tasks WHERE id = ? AND takeover_run_id IS NOT NULL", r.TaskID, "%s is taken over. Hand it back first."); err != nil {
			return err
		}
		active, err := t.activeOperation(r.TaskID)
		if err != nil {
			return err
		}
		if active != nil {
			return busyWith(*active)
		}
		if err := t.ReleaseReservations(owed); err != nil {
			return err
		}
		if err := t.grant(taskResource(r.TaskID), r.Holder, r.Label, "The task"); err != nil {
			return err
		}
		if err := t.grant(folderResource(r.Folder), r.Holder, r.Label, "The folder "+r.Folder); err != nil {
			return err
		}
		return t.Announce("lease", r.Holder, "granted", "The folder is held by "+r.Label, model.Event{})
	})
}

// Release frees the leases of some reservations, and no others.
func (s *Store) Release(ctx context.Context, holders ...string) error {
	return s.Write(ctx, func(t *Tx) error { return t.ReleaseReservations(holders) })
}

func (t *Tx) ReleaseReservations(holders []string) error {
	for _, holder := range holders {
		label, held, err := sqlite.First[string](t, "SELECT label FROM leases WHERE holder = ?", holder)
		if err != nil {
			return err
		}
		if !held {
			continue
		}
		if err := t.release(holder); err != nil {
			return err
		}
		if err := t.Announce("lease", holder, "released", "The folder is no longer held by "+label, model.Event{}); err != nil {
			return err
		}
	}
	return nil
}

// Reservations returns the holders of all reservations.
func (s *Store) Reservations(ctx context.Context) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT DISTINCT holder FROM leases WHERE holder LIKE ?", ReservationPrefix+"%")
	})
}

func (t *Tx) refuseIfReserved(task model.Task) error {
	if err := task.RefuseIfTakenOver(); err != nil {
		return err
	}
	return t.RefuseIfAny(model.Busy, "SELECT label FROM leases WHERE holder LIKE '"+ReservationPrefix+"%' AND resource = ?", taskResource(task.ID),
		"%s is held by %s. Try again in a moment.", task.Key)
}
