package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Teams = NewTable[model.Team]("teams", "team", "SELECT r.*, (SELECT json_group_array(agent_id ORDER BY agent_id) FROM team_members WHERE team_id = r.id) AS agent_ids FROM teams r")

// Team returns one team.
func (s *Store) Team(ctx context.Context, id string) (model.Team, error) {
	return Teams.Read(ctx, s, id)
}

// Teams lists a company's teams, oldest first.
func (s *Store) Teams(ctx context.Context, companyID string, page model.Page) (model.List[model.Team], error) {
	return Teams.Page(ctx, s, InCompany(companyID), page)
}

// CreateTeam stores a new team.
func (s *Store) CreateTeam(ctx context.Context, companyID string, edit model.Edit[model.TeamFields]) (model.Team, error) {
	return Creating(ctx, s, companyID, model.Team{CompanyID: companyID}, edit, (*Tx).SaveTeam)
}

// UpdateTeam changes a team.
func (s *Store) UpdateTeam(ctx context.Context, id string, edit model.Edit[model.TeamFields]) (model.Team, error) {
	return Updating(ctx, s, Teams, id, edit, (*Tx).SaveTeam)
}

func (t *Tx) SaveTeam(team model.Team, edit model.Edit[model.TeamFields]) (model.Team, error) {
	if err := edit(&team.TeamFields); err != nil {
		return team, err
	}
	if err := model.CheckName("name", &team.Name); err != nil {
		return team, err
	}
	if err := Agents.CheckRef(t, "managerAgentId", &team.ManagerAgentID, team.CompanyID); err != nil {
		return team, err
	}
	saved, err := Teams.Save(t, team.ID, sqlite.ColumnsOf(team.TeamFields).With("company_id", team.CompanyID), "Team "+team.Name, model.OfCompany(team.CompanyID))
	if err != nil {
		return team, err
	}
	if err := t.Exec("DELETE FROM team_members WHERE team_id = ?", saved.ID); err != nil {
		return team, err
	}
	for _, id := range team.AgentIDs {
		if id == "" || id == model.OrZero(team.ManagerAgentID) {
			continue
		}
		if err := Agents.CheckRef(t, "agentIds", new(&id), team.CompanyID); err != nil {
			return team, err
		}
		if err := t.Exec("INSERT OR IGNORE INTO team_members VALUES (?, ?)", saved.ID, id); err != nil {
			return team, err
		}
	}
	return Teams.Get(t, saved.ID)
}

// RemoveTeam deletes a team. Its agents stay.
func (s *Store) RemoveTeam(ctx context.Context, id string) error {
	return Removing(ctx, s, Teams, id, func(t *Tx, team model.Team) error {
		return Teams.Remove(t, id, "Team "+team.Name, model.OfCompany(team.CompanyID))
	})
}
