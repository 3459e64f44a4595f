package awake

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sys/windows"
)

// The flags of SetThreadExecutionState.
const (
	esSystemRequired = 0x00000001
	esContinuous     = 0x80000000
)

func hold(context.Context, Finder) (*Lock, error) {
	setState := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")
	if err := setState.Find(); err != nil {
		return nil, err
	}
	granted, released, ended := make(chan bool), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		// The state belongs to the thread that sets it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		previous, _, _ := setState.Call(esContinuous | esSystemRequired)
		granted <- previous != 0
		if previous == 0 {
			return
		}
		<-released
		_, _, _ = setState.Call(esContinuous)
	}()
	if !<-granted {
		return nil, errors.New("SetThreadExecutionState failed")
	}
	return &Lock{By: setState.Name, ended: ended, release: func() { close(released) }}, nil
}
