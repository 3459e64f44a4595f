package engine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestOnlyARunWhoseAgentNeverStartedIsQueuedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		run  model.Run
		seen attempt
		want bool
	}{
		"the worker did not come up":  {model.Run{Attempt: maxAttempts - 1}, attempt{launched: true}, true},
		"nor did the last one":        {model.Run{Attempt: maxAttempts}, attempt{launched: true}, false},
		"the app crashed":             {model.Run{Attempt: maxAttempts}, attempt{}, true},
		"its journal has begun":       {model.Run{JournalOffset: 1}, attempt{}, false},
		"it was refused":              {model.Run{}, attempt{launched: true, refusal: &model.Ending{}}, false},
		"it is another data folder's": {model.Run{FromElsewhere: true}, attempt{}, false},
	} {
		require.Equal(t, c.want, mayRequeue(c.run, c.seen), name)
	}
}
