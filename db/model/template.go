package model

// CompanyTemplate is a whole company to found. Its agents come after their managers.
type CompanyTemplate struct {
	Company Edit[CompanyFields]
	// Workspace is nil for a company without one.
	Workspace Edit[WorkspaceFields]
	Agents    []TemplateAgent
}

// TemplateAgent is an agent of a CompanyTemplate.
type TemplateAgent struct {
	// Manager is the name of an earlier one, or empty.
	Manager string
	Agent   Edit[AgentFields]
}
