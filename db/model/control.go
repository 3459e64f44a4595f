package model

// Control is what the person does to an agent or a company.
//
//agentco:enum
type Control string

// The controls. Pause lets live runs finish, and Stop is Pause that stops them.
// Resume also lets the tasks and replies go on that Stop cut short.
const (
	Pause     Control = "pause"
	Stop      Control = "stop"
	Resume    Control = "resume"
	Terminate Control = "terminate"
)
