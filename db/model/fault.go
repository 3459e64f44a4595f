package model

// FaultKind says which invariant a Fault breaks.
type FaultKind string

// The kinds of fault. Repair mends all but the first two.
const (
	FaultOfFile      FaultKind = "file"
	faultOfRun       FaultKind = "run"
	FaultOfIndex     FaultKind = "index"
	FaultOfLease     FaultKind = "lease"
	FaultOfTask      FaultKind = "task"
	FaultOfQueue     FaultKind = "queue"
	faultOfOperation FaultKind = "operation"
)

// Fault is a broken invariant of the records, or damage to their file.
type Fault struct {
	Kind FaultKind
	// Subject is the id or name of what is wrong.
	Subject string
	// Text is a sentence for people.
	Text string
}

// Repairable reports whether Repair mends it.
func (f Fault) Repairable() bool { return f.Kind != FaultOfFile && f.Kind != faultOfRun }
