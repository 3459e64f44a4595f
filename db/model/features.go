package model

// Features says which of the optional parts of the app a company uses. The page lists only those in its sidebar.
type Features struct {
	Messages  bool `json:"messages"`
	Projects  bool `json:"projects" doc:"It has a project or a goal."`
	Routines  bool `json:"routines"`
	Documents bool `json:"documents"`
	Skills    bool `json:"skills"`
	Budgets   bool `json:"budgets" doc:"It, or one of its agents, has a monthly budget."`
}
