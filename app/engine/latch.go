package engine

import "sync"

// latch is something that happens once, and that can be waited for.
type latch struct {
	fired chan struct{}
	fire  func()
}

func newLatch() *latch {
	fired := make(chan struct{})
	return &latch{fired: fired, fire: sync.OnceFunc(func() { close(fired) })}
}

func (l *latch) hasFired() bool {
	select {
	case <-l.fired:
		return true
	default:
		return false
	}
}
