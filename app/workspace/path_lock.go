package workspace

import (
	"context"
	"sync"
)

var turns = struct {
	sync.Mutex
	taken map[string]chan struct{}
}{taken: map[string]chan struct{}{}}

// takeTurn waits until nobody else in this process works on a path.
func takeTurn(ctx context.Context, path string) (done func(), err error) {
	for {
		turns.Lock()
		other, busy := turns.taken[path]
		if !busy {
			mine := make(chan struct{})
			turns.taken[path] = mine
			turns.Unlock()
			return func() {
				turns.Lock()
				defer turns.Unlock()
				delete(turns.taken, path)
				close(mine)
			}, nil
		}
		turns.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
