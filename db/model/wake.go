package model

// ReplyRequest is why a reply run was started, and what it answers.
type ReplyRequest struct {
	Wakes []Wake
	// Channel is set for a reply in one, with its last Messages, oldest first.
	Channel  *Channel
	Messages []Message
}

// MaxWakeChain is how often in a row agents may wake each other on one task or
// in one channel before the person is asked.
const MaxWakeChain = 10

// WakeCause says why an agent is woken.
type WakeCause string

// The causes. WakeMention also stands for a direct message and an answer.
const (
	WakeMention   WakeCause = "mention"
	WakeBlocked   WakeCause = "blocked"
	WakeHeartbeat WakeCause = "heartbeat"
)

// Wake is a reason to start a reply run.
type Wake struct {
	Record
	CompanyID, AgentID string
	// At most one of TaskID and ChannelID says where the reply goes.
	TaskID, ChannelID *string
	Cause             WakeCause
	// Note is markdown for the run's prompt.
	Note       string
	Delegation int
	HeldBy     *string
	RunID      *string
	// ChargedTaskID is the task whose budget pays for a reply that is on none.
	ChargedTaskID string
}
