package db

import (
	"context"
	"encoding/json"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Idempotency makes a request idempotent: repeated with its key, it gets its first result.
type Idempotency struct {
	Key string
	// Request stands for all that the request says.
	Request string
	// Replayed is set when the first result was returned.
	Replayed bool
}

// KeyLife is how long an idempotency key is remembered.
const KeyLife = 30 * 24 * time.Hour

type idempotencyKey struct{}

// WithIdempotency applies once, or with nil none, to the change made under the returned context.
func WithIdempotency(ctx context.Context, once *Idempotency) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, once)
}

// Replay returns the first result of a repeated request. It is for a caller
// that has work to do before its transaction.
func Replay[R any](ctx context.Context, s *Store) (result R, replayed bool, err error) {
	err = s.Read(ctx, func(t *Tx) (err error) {
		replayed, err = t.replay(&result)
		return err
	})
	return result, replayed, err
}

func (t *Tx) replay(into any) (bool, error) {
	once, _ := t.Context().Value(idempotencyKey{}).(*Idempotency)
	if once == nil {
		return false, nil
	}
	row, found, err := sqlite.First[struct{ Request, Result string }](t, "SELECT request, result FROM idempotency_keys WHERE actor = ? AND key = ?", t.Actor, once.Key)
	if err != nil || !found {
		return false, err
	}
	if row.Request != once.Request {
		return false, model.Errorf(model.Conflict, "The Idempotency-Key %q was used for a different request. Use a new key.", once.Key)
	}
	once.Replayed = true
	return true, json.Unmarshal([]byte(row.Result), into)
}

// WritingOnce is writing for a change that must not be repeated. The key and
// the change are one transaction, so a crash keeps both or neither.
func WritingOnce[R any](ctx context.Context, s *Store, fn func(*Tx) (R, error)) (R, error) {
	return Writing(ctx, s, func(t *Tx) (result R, err error) {
		if replayed, err := t.replay(&result); replayed || err != nil {
			return result, err
		}
		result, err = fn(t)
		if err != nil {
			return result, err
		}
		once, _ := ctx.Value(idempotencyKey{}).(*Idempotency)
		if once == nil {
			return result, nil
		}
		if err := t.Exec("DELETE FROM idempotency_keys WHERE created_at < ?", model.At(t.Now.Time().Add(-KeyLife))); err != nil {
			return result, err
		}
		return result, t.Exec("INSERT INTO idempotency_keys VALUES (?, ?, ?, ?, ?)", t.Actor, once.Key, once.Request, model.PayloadOf(result), t.Now)
	})
}
