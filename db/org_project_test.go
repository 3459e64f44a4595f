package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestAProjectWithAnAbsurdStoredYearCanStillBeEdited(t *testing.T) {
	f := dbtest.New(t)
	set := dbtest.Set[model.ProjectFields]
	stored := dbtest.Must(db.Writing(t.Context(), f.Store, func(tx *db.Tx) (model.Project, error) {
		return tx.SaveProject(model.Project{CompanyID: f.Acme.ID}, set(dbtest.Fields{"name": "Old", "status": "planned", "targetDate": "0027-03-05"}))
	}))

	renamed, err := f.UpdateProject(t.Context(), stored.ID, set(dbtest.Fields{"name": "New", "targetDate": "0027-03-05"}))
	require.NoError(t, err)
	require.Equal(t, "0027-03-05", *renamed.TargetDate)

	for day, taken := range map[string]bool{"1969-12-31": false, "1970-01-01": true, "9999-12-31": true, "": true} {
		_, err := f.UpdateProject(t.Context(), stored.ID, set(dbtest.Fields{"targetDate": day}))
		require.Equal(t, taken, err == nil, "%q: %v", day, err)
	}
}
