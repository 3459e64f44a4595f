package report

import (
	"cmp"
	"context"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var (
	digestHeads = db.NewView[model.DigestHead]("SELECT seq, date, headline FROM digests r")
	digests     = db.NewView[model.Digest]("SELECT seq, date, headline, body FROM digests r")
)

// isActivity selects the events of the index events_by_time.
const isActivity = "transcript = 0 AND subject_type <> 'digest'"

// Digests lists the stored digests of a company, newest first.
func (s *Store) Digests(ctx context.Context, companyID string, page model.Page) (model.List[model.DigestHead], error) {
	f := db.InCompany(companyID)
	f.NewestFirst = true
	return digestHeads.Page(ctx, s.core, f, page)
}

// Digest returns the stored digest of a date, or else builds it. The time zone is that of now.
func (s *Store) Digest(ctx context.Context, companyID, date string, now time.Time) (model.Digest, error) {
	if back, named := map[string]int{model.Today: 0, "yesterday": 1}[date]; named {
		year, month, day := now.Date()
		date = time.Date(year, month, day-back, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	noon, err := noonOf(date, now.Location())
	if err != nil {
		return model.Digest{}, model.Errorf(model.Invalid, "%.40q is not a date. Write it as YYYY-MM-DD, today or yesterday.", date)
	}
	if err := model.CheckYear("date", noon); err != nil {
		return model.Digest{}, err
	}
	day := dayOf(noon)
	if day.start > model.At(now) {
		return model.Digest{}, model.Errorf(model.Invalid, "%s has not begun. Today is %s.", date, now.Format(time.DateOnly))
	}
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Digest, error) {
		stored, err := digests.Find(t, "r.company_id = ? AND r.date = ?", companyID, date)
		if err != nil {
			return model.Digest{}, err
		}
		if stored != nil {
			return *stored, nil
		}
		report, err := readDayReport(t, companyID, day, day.end > model.At(now))
		if err != nil {
			return model.Digest{}, err
		}
		return model.Digest{DigestHead: model.DigestHead{Date: date, Headline: report.headline()}, Body: report.markdown()}, nil
	})
}

// StoreDigests stores a digest for each day before now on which a company had a
// change of state. It returns when the next is due, or the zero time if none is.
func (s *Store) StoreDigests(ctx context.Context, now time.Time) (due time.Time, err error) {
	ids, err := db.Reading(ctx, s.core, func(t *db.Tx) ([]string, error) { return sqlite.All[string](t, "SELECT id FROM companies") })
	if err != nil {
		return due, err
	}
	for _, id := range ids {
		pending, err := s.storeDigestsOf(ctx, id, now)
		if err != nil {
			return due, err
		}
		if pending.date != "" && (due.IsZero() || pending.end < model.At(due)) {
			due = pending.end.Time()
		}
	}
	return due, nil
}

// storeDigestsOf stores a company's digests of the days that are over. It returns
// the day that needs one next and is not over yet, or the zero daySpan.
func (s *Store) storeDigestsOf(ctx context.Context, companyID string, now time.Time) (pending daySpan, err error) {
	for {
		day, err := db.Reading(ctx, s.core, func(t *db.Tx) (daySpan, error) { return undigestedDay(t, companyID, now.Location()) })
		if err != nil {
			return daySpan{}, err
		}
		if day.date == "" || day.end > model.At(now) {
			return day, nil
		}
		if err := cmp.Or(ctx.Err(), s.storeDigest(ctx, companyID, day)); err != nil {
			return daySpan{}, err
		}
	}
}

// undigestedDay returns the first day with a change that no digest covers, if there is one.
func undigestedDay(t *db.Tx, companyID string, zone *time.Location) (daySpan, error) {
	last, err := sqlite.Scalar[struct {
		Date   string
		EndsAt model.Time
	}](t, "SELECT date, ends_at FROM digests WHERE company_id = ? ORDER BY date DESC LIMIT 1", companyID)
	if err != nil {
		return daySpan{}, err
	}
	at, found, err := sqlite.First[model.Time](t, `SELECT at FROM events WHERE company_id = ?1 AND at >= ?2 AND `+isActivity+`
		AND EXISTS (SELECT 1 FROM companies WHERE id = ?1) ORDER BY at LIMIT 1`, companyID, last.EndsAt)
	if err != nil {
		return daySpan{}, err
	}
	if !found {
		return daySpan{}, nil
	}
	day := dayOf(at.Time().In(zone))
	if day.date <= last.Date {
		// The computer has moved west, to where that date is not over.
		noon, err := noonOf(last.Date, zone)
		if err != nil {
			return daySpan{}, err
		}
		day = dayOf(noon.AddDate(0, 0, 1))
		day.start = last.EndsAt
		return day, nil
	}
	day.start = max(day.start, last.EndsAt)
	return day, nil
}

// storeDigest reads outside its transaction, since a day that is over does not change.
func (s *Store) storeDigest(ctx context.Context, companyID string, day daySpan) error {
	report, err := db.Reading(ctx, s.core, func(t *db.Tx) (dayReport, error) { return readDayReport(t, companyID, day, false) })
	if err != nil {
		return err
	}
	return s.core.Write(db.WithActor(ctx, model.System), func(t *db.Tx) error {
		id := sqlite.NewID()
		_, stored, err := sqlite.First[string](t, `INSERT INTO digests (id, company_id, date, ends_at, headline, body, searchable, searchable_parts, created_at, updated_at)
			SELECT ?1, id, ?3, ?4, ?5, ?6, ?7, name_parts(?7), ?8, ?8 FROM companies WHERE id = ?2 ON CONFLICT DO NOTHING RETURNING id`,
			id, companyID, day.date, day.end, report.headline(), report.markdown(), report.plain(), t.Now)
		if err != nil {
			return err
		}
		if !stored {
			return nil
		}
		return t.Announce("digest", id, "created", "The digest of "+day.date+" was stored", model.OfCompany(companyID))
	})
}
