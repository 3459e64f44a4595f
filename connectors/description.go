package connectors

import "slices"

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
	// SignInNote, if set, is what a person must know besides that command.
	SignInNote string
	// OldestVersion is the oldest version of the CLI that its connector is known to work with.
	OldestVersion string
	// Provider names the variables that choose the CLI's model provider.
	Provider ProviderVariables
	// CompactsContext is true for a CLI that keeps its own context small, so
	// that its sessions need no rotation.
	CompactsContext bool
	// AskNote says, in a sentence for people, what autonomy Ask means here.
	AskNote string
}

// ProviderVariables are the variables that say who is billed and where requests
// go. A program inherits neither Keys nor Routes, and gets only those that are
// bound. An inherited key would replace a subscription, and an inherited address
// would be sent a login or a key that was meant for another server.
type ProviderVariables struct {
	// Keys hold credentials.
	Keys []string
	// Routes hold addresses, switches between providers, and extra headers.
	Routes []string
	// Settings, such as a cloud's region, are inherited, since other tools need them too. The doctor
	// offers to bind them with the rest, because an app that starts as a service does not have them.
	Settings []string
}

// Withheld names the variables that are not inherited.
func (v ProviderVariables) Withheld() []string { return slices.Concat(v.Routes, v.Keys) }

// Inspection is what a CLI says about itself.
type Inspection struct {
	// Version is also set beside an error, if the CLI got as far as telling it.
	Version  string
	SignedIn bool
}

// GatewayFinder is a Connector whose CLI would send the person's login to a
// gateway that its own settings name, if it lacked that gateway's key.
type GatewayFinder interface {
	// GatewayWithoutKey returns the settings file that names such a gateway, or
	// "", and the variables in which the CLI looks for the key.
	GatewayWithoutKey(req Request) (file string, keys []string)
}
