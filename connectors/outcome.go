package connectors

import "time"

// Exit is how the agent's process ended. A process that a signal killed before
// it finished is an interruption, which the worker records whatever the
// connector makes of it.
type Exit struct {
	// Code is 0 also when the worker ended a CLI that lingered after EventFinished.
	Code int
	// Stderr is the last few kilobytes of standard error.
	Stderr string
}

// Failure sorts a failed run by what can be done about it.
type Failure string

// The kinds of failure.
const (
	FailureSignIn    Failure = "auth_required"
	FailureRateLimit Failure = "rate_limited"
	// FailureUnavailable is a fault of the model's server or of the network, which passes by itself.
	FailureUnavailable Failure = "provider_unavailable"
	FailureSessionLost Failure = "session_lost"
	FailureOther       Failure = "agent_error"
	FailureStart       Failure = "start_failed"
	FailureBudget      Failure = "budget_spent"
	// FailureKilled is a launcher's report that a signal killed the real CLI
	// behind it.
	FailureKilled Failure = "process_lost"
)

// Outcome is a connector's verdict on a run. Its zero value is success.
type Outcome struct {
	Failure Failure
	// Message is the cause of a failure, in the CLI's own words where it gave any.
	Message string
	// ResetAt is when a rate limit lifts, or zero if the CLI did not say.
	ResetAt time.Time
	// Refused is set if the provider refused the request itself. The cause may be in
	// the conversation, such as an unreadable image, and then every resume fails too.
	Refused bool
	// Unreached is set on FailureUnavailable if the connection failed, so that no server answered. Most CLIs
	// say the same of a connection that the sandbox refused.
	Unreached bool
}
