// Package awake keeps the computer from going to sleep by itself. The display may still sleep, and
// closing a lid may still suspend.
//
// A lock never outlives the app, even if that is killed. On Linux and macOS a child holds it until
// a pipe from the app closes (child_unix.go). On Windows it belongs to a thread of the app.
package awake

import "context"

// Finder returns the path of a program.
type Finder func(name string) (string, error)

// Lock keeps the computer awake until it is released.
type Lock struct {
	// By names what holds it, such as a program.
	By string
	// Weakness is set if the system granted less than was asked for, and says so in sentences.
	Weakness string

	release func()
	ended   <-chan struct{}
}

// Hold returns a lock once the system has granted it. ctx bounds only the wait for that.
func Hold(ctx context.Context, find Finder) (*Lock, error) { return hold(ctx, find) }

// Held reports whether the lock still holds. Someone may have ended the child that held it.
func (l *Lock) Held() bool {
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// Release lets the computer sleep again. Call it once.
func (l *Lock) Release() {
	l.release()
	<-l.ended
}
