package db

import "context"

// TeamFields are the fields of a team that can be set.
type TeamFields struct {
	Name           string  `json:"name"`
	Description    string  `json:"description"`
	ManagerAgentID *string `json:"managerAgentId"`
	AgentIDs       Strings `json:"agentIds" db:"agent_ids" stored:"apart" doc:"Its members, besides its manager."`
}

// Team is a named group of agents. It changes no reporting line.
type Team struct {
	Record
	TeamFields
	CompanyID string `json:"companyId"`
}

var teams = table[Team]{
	name: "teams", noun: "team",
	query: "SELECT r.*, (SELECT json_group_array(agent_id ORDER BY agent_id) FROM team_members WHERE team_id = r.id) AS agent_ids FROM teams r",
}

// Team returns one team.
func (s *Store) Team(ctx context.Context, id string) (Team, error) { return teams.read(ctx, s, id) }

// Teams lists a company's teams, oldest first.
func (s *Store) Teams(ctx context.Context, companyID string, page Page) (List[Team], error) {
	return teams.page(ctx, s, inCompany(companyID), page)
}

// CreateTeam stores a new team.
func (s *Store) CreateTeam(ctx context.Context, companyID string, edit Edit[TeamFields]) (Team, error) {
	return creating(ctx, s, companyID, Team{CompanyID: companyID}, edit, (*tx).saveTeam)
}

// UpdateTeam changes a team.
func (s *Store) UpdateTeam(ctx context.Context, id string, edit Edit[TeamFields]) (Team, error) {
	return updating(ctx, s, teams, id, edit, (*tx).saveTeam)
}

func (t *tx) saveTeam(team Team, edit Edit[TeamFields]) (Team, error) {
	if err := edit(&team.TeamFields); err != nil {
		return team, err
	}
	if err := checkName("name", &team.Name); err != nil {
		return team, err
	}
	if err := agents.checkRef(t, "managerAgentId", &team.ManagerAgentID, team.CompanyID); err != nil {
		return team, err
	}
	saved, err := teams.save(t, team.ID, columnsOf(team.TeamFields).with("company_id", team.CompanyID), "Team "+team.Name, ofCompany(team.CompanyID))
	if err != nil {
		return team, err
	}
	if err := t.exec("DELETE FROM team_members WHERE team_id = ?", saved.ID); err != nil {
		return team, err
	}
	for _, id := range team.AgentIDs {
		if id == "" || id == orZero(team.ManagerAgentID) {
			continue
		}
		if err := agents.checkRef(t, "agentIds", new(&id), team.CompanyID); err != nil {
			return team, err
		}
		if err := t.exec("INSERT OR IGNORE INTO team_members VALUES (?, ?)", saved.ID, id); err != nil {
			return team, err
		}
	}
	return teams.get(t, saved.ID)
}

// RemoveTeam deletes a team. Its agents stay.
func (s *Store) RemoveTeam(ctx context.Context, id string) error {
	return removing(ctx, s, teams, id, func(t *tx, team Team) error {
		return teams.remove(t, id, "Team "+team.Name, ofCompany(team.CompanyID))
	})
}
