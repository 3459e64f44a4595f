package engine

import (
	"context"
	"log/slog"

	"github.com/agentco/agentco/db/model"
)

// retryLog logs a job that is retried when it begins to fail and when it works again.
type retryLog struct {
	log     *slog.Logger
	what    string
	failing bool
}

func (f *retryLog) note(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil || model.InOutage(err):
		// An outage has one line, however many jobs it holds up.
		return
	case err != nil && !f.failing:
		f.log.Error(f.what+" failed, and will be tried again", "error", err)
	case err == nil && f.failing:
		f.log.Info(f.what + " works again")
	}
	f.failing = err != nil
}
