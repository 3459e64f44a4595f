//go:build desktop

package dialog

const (
	closeDetail = "Agentco can keep working in the background, and start the tasks that are waiting. " +
		"If you stop the work, each task can be resumed later."
	cancelLabel = "Cancel"
	stopLabel   = "Stop and Quit"
	keepLabel   = "Keep Working"
)
