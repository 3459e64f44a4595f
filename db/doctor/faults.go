package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Audit returns a sentence for each of Faults.
func (s *Store) Audit(ctx context.Context) ([]string, error) {
	faults, err := s.Faults(ctx)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(faults))
	for i, fault := range faults {
		texts[i] = fault.Text
	}
	return texts, nil
}

// Faults checks the records, their file and the search indexes. A file with a damaged page then takes no more writes.
func (s *Store) Faults(ctx context.Context) (faults []model.Fault, err error) {
	err = s.core.ViewAfresh(ctx, func(t *sqlite.Tx) error {
		inFile, err := fileFaults(t, s.core.DB)
		if err != nil {
			return err
		}
		inRecords, err := stateFaults(t)
		if err != nil {
			return err
		}
		faults = slices.Concat(inFile, inRecords)
		return nil
	})
	return faults, err
}

func fileFaults(t *sqlite.Tx, file *sqlite.DB) ([]model.Fault, error) {
	damage, err := sqlite.All[string](t, "SELECT quick_check FROM pragma_quick_check WHERE quick_check <> 'ok'")
	if err != nil {
		return nil, err
	}
	faults, damage, err := indexFaults(t, damage)
	if err != nil {
		return nil, err
	}
	if len(damage) > 0 {
		file.NoteDamage(sqlite.Damaged(file.Dir(), strings.Join(strings.Fields(damage[0]), " ")).Error())
	}
	dangling, err := sqlite.All[string](t, `SELECT 'a row of ' || "table" || ' names a missing row of ' || parent FROM pragma_foreign_key_check`)
	if err != nil {
		return nil, err
	}
	for _, cause := range append(damage, dangling...) {
		faults = append(faults, model.Fault{Kind: model.FaultOfFile, Text: fmt.Sprintf("The database is damaged: %s. %s", cause, sqlite.BackupAdvice(file.Dir()))})
	}
	return faults, nil
}

func stateFaults(t *sqlite.Tx) ([]model.Fault, error) {
	return sqlite.All[model.Fault](t, `
		SELECT 'lease' AS kind, holder AS subject, 'The lease on ' || resource || ' names run ' || holder || ', which has ended or does not exist.' AS text
		FROM leases WHERE holder NOT IN (SELECT id FROM runs WHERE ended_at IS NULL) AND holder NOT LIKE '`+db.ReservationPrefix+`%'
			AND holder NOT IN (SELECT takeover_run_id FROM tasks WHERE takeover_run_id IS NOT NULL)
			AND holder NOT IN (SELECT id FROM operations WHERE `+db.IsOpenOperation+`)
		UNION ALL
		SELECT 'run', id, 'Run ' || id || ' is live without holding both its task and its folder. Stop it, and resume its task.'
		FROM runs WHERE ended_at IS NULL AND kind <> 'reply' AND (SELECT count(*) FROM leases WHERE holder = runs.id) < 2
			AND task_id NOT IN (SELECT id FROM tasks WHERE takeover_run_id IS NOT NULL)
		UNION ALL
		SELECT 'task', id, key || ' is in progress without a live run.'
		FROM tasks WHERE status = 'in_progress' AND id NOT IN (SELECT task_id FROM runs WHERE ended_at IS NULL AND kind <> 'reply')
		UNION ALL
		SELECT * FROM (SELECT 'queue', '', 'The queue of waiting tasks is out of date for ' || key || '.' FROM tasks WHERE seq IN (`+db.MisplacedInQueue()+`) LIMIT 1)
		UNION ALL
		SELECT 'operation', id, 'Operation ' || id || ' is ' || status || ' with nothing to wait for.'
		FROM operations o WHERE `+db.IsOpenOperation+` AND id NOT IN (SELECT operation_id FROM runs WHERE ended_at IS NULL AND kind <> 'reply') AND NOT in_job AND (
			status = 'stopping' OR stage = 'work' AND (SELECT status FROM tasks WHERE id = o.task_id) <> 'todo'
			OR stage = 'queued' AND NOT EXISTS (SELECT 1 FROM operations WHERE task_id = o.task_id AND `+db.IsActiveOperation+`))`)
}
