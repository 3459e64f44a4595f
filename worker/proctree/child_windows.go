package proctree

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// interruptGrace is how long an interrupted command has to finish.
const interruptGrace = 2 * time.Second

// Interrupt is the Cancel of a command that must tidy up before it ends. Windows has no signal for that, so the
// command gets a moment to finish. Then it is killed with its descendants: the git on PATH only starts the real one.
func Interrupt(child *os.Process, _ os.Signal) error {
	var id ID
	var alive bool
	// The handle keeps the pid from changing hands.
	if err := child.WithHandle(func(uintptr) { id, alive = Identify(child.Pid) }); err != nil || !alive {
		return os.ErrProcessDone
	}
	grace, cancelGrace := context.WithTimeout(context.Background(), interruptGrace)
	defer cancelGrace()
	Wait(grace, id)
	ending, cancelEnding := context.WithTimeout(context.Background(), interruptGrace)
	defer cancelEnding()
	return New("", id).End(ending, 0)
}

// Adopt makes a child that was just started, and all that it starts, a run's. It is for a run without a worker.
// They are killed at release, or when the caller dies.
func Adopt(runID string, child *os.Process) (release func(), err error) {
	job, err := openKillingJob(runID)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	var refusal error
	err = child.WithHandle(func(process uintptr) { refusal = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	// One that has ended already cannot join.
	if _, alive := Identify(child.Pid); alive && errors.Join(err, refusal) != nil {
		release()
		return nil, errors.Join(err, refusal)
	}
	return release, nil
}
