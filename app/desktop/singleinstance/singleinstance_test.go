package singleinstance

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachLaterLaunchRaisesTheHolder(t *testing.T) {
	folder, raised := t.TempDir(), make(chan struct{}, 2)
	held, err := Acquire(t.Context(), folder)
	require.NoError(t, err)
	defer func() { _ = held.Release() }()
	go held.ServeRaiseRequests(func() bool { return true }, func() { raised <- struct{}{} })

	for range 2 {
		_, err = Acquire(t.Context(), folder)
		require.ErrorIs(t, err, ErrRaised)
		<-raised
	}
}

func TestLaunchTakesThePlaceOfAWindowThatIsClosing(t *testing.T) {
	folder := t.TempDir()
	held, err := Acquire(t.Context(), folder)
	require.NoError(t, err)
	go func() {
		<-held.watcher.Events
		go held.ServeRaiseRequests(func() bool { return false }, func() { t.Error("a closing window was raised") })
		_ = held.Release()
	}()

	next, err := Acquire(t.Context(), folder)
	require.NoError(t, err)
	require.NoError(t, next.Release())
}
