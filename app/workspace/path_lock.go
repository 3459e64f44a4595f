package workspace

import (
	"context"
	"sync"
)

var pathLocks = struct {
	sync.Mutex
	taken map[string]chan struct{}
}{taken: map[string]chan struct{}{}}

// lockPath waits until nobody else in this process works on a path.
func lockPath(ctx context.Context, path string) (done func(), err error) {
	for {
		pathLocks.Lock()
		other, busy := pathLocks.taken[path]
		if !busy {
			mine := make(chan struct{})
			pathLocks.taken[path] = mine
			pathLocks.Unlock()
			return func() {
				pathLocks.Lock()
				defer pathLocks.Unlock()
				delete(pathLocks.taken, path)
				close(mine)
			}, nil
		}
		pathLocks.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
