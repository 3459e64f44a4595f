package model

// A Package is what a company package holds. Where the fields of a record take an id, those of a Part hold a Key.
type Package struct {
	Company Part[CompanyFields]
	// Overview is kept as a document.
	Overview string
	// Agents come after their managers. Their ConnectorID is a kind, or empty for the default.
	Agents   []Part[AgentFields]
	Teams    []Part[TeamFields]
	Skills   []Part[SkillFields]
	Goals    []Part[GoalFields]
	Projects []Part[ProjectFields]
	Tasks    []Part[TaskFields]
	Routines []Part[RoutineFields]
	// Files are licences and notices.
	Files []SkillFile
	// Loose marks agent definitions, which say nothing of a company, of managers or of titles.
	Loose bool
}

// Part is one record of a Package.
type Part[F any] struct {
	// Key is unique among all the parts. File is where it was read.
	Key, File string
	Origin    Origin
	Fields    F
}

// Origin is what a package says of a record that the record has no field for. An export says it again.
type Origin struct {
	Slug string `json:"slug,omitempty"`
	// Credits are its licence, authors, sources and the like, by their keys in front matter.
	Credits map[string]any `json:"credits,omitempty"`
	Needs   []Need         `json:"needs,omitempty"`
	// Includes are the paths of what a team has besides agents.
	Includes []string `json:"includes,omitempty"`
	// Adapter is one that an agent asks for and cannot be given, and StandIn the connector that it got instead.
	Adapter string `json:"adapter,omitempty"`
	StandIn string `json:"standIn,omitempty"`
}

// Need is an environment variable that a package asks for. It never comes with a value.
type Need struct {
	Name     string `json:"name"`
	Plain    bool   `json:"plain,omitempty"`
	Optional bool   `json:"optional,omitempty"`
}
