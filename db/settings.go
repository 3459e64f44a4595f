package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Settings returns the settings that have been changed from their defaults.
func (s *Store) Settings(ctx context.Context) (map[string]string, error) {
	return Reading(ctx, s, func(t *Tx) (map[string]string, error) {
		rows, err := sqlite.All[struct{ Name, Value string }](t, "SELECT name, value FROM settings")
		values := map[string]string{}
		for _, row := range rows {
			values[row.Name] = row.Value
		}
		return values, err
	})
}

// SaveSettings stores settings by name.
func (s *Store) SaveSettings(ctx context.Context, values map[string]string) error {
	return s.Write(ctx, func(t *Tx) error {
		for name, value := range values {
			if err := t.Exec("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value); err != nil {
				return err
			}
		}
		return t.Announce("settings", "", "updated", "The settings were updated", model.Event{Data: model.PayloadOf(values)})
	})
}
