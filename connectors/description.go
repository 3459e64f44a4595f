package connectors

// Description is what the app knows of a CLI without running it.
type Description struct {
	Kind string
	Name string
	// Executable is the name looked up on PATH. It is empty where each agent
	// brings its own command.
	Executable string
	// Install and SignIn are the commands that a person runs to fix each state.
	Install string
	SignIn  string
	// ProviderKeys name the variables that decide who is billed. They reach
	// the CLI only when they are bound to the connector.
	ProviderKeys []string
	// CompactsContext is true for a CLI that keeps its own context small, so
	// that its sessions need no rotation.
	CompactsContext bool
	// AskNote says, in a sentence for people, what autonomy Ask means here.
	AskNote string
}

// Inspection is what a CLI says about itself.
type Inspection struct {
	Version  string
	SignedIn bool
}
