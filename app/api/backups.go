package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (a *api) backupRoutes() {
	handle(a, route{"GET /backups", "list-backups", "List the backups in the data folder, newest first", admins, 0},
		func(context.Context, *struct{}) (model.List[model.Backup], error) {
			backups, err := sqlite.Backups(string(a.Home))
			return model.List[model.Backup]{Items: backups}, err
		})
	handle(a, route{"POST /backups", "create-backup", "Make and verify a backup in the data folder", admins, http.StatusCreated},
		func(ctx context.Context, _ *struct{}) (model.Backup, error) {
			return a.Store.BackUp(ctx, model.BackupManual)
		})
}
