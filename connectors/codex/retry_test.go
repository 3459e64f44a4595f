package codex

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOutageIsGivenUpOnceItIsBothRepeatedAndLong(t *testing.T) {
	for _, row := range []struct {
		message string
		// The failures come at these seconds. Only the last may be hopeless.
		seconds  []int
		hopeless bool
	}{
		{"Reconnecting... 1/5", []int{0, 1, 2, 3, 7}, false},
		{"Reconnecting... 1/5", []int{0, 600}, false},
		{"Reconnecting... 1/5", []int{0, 3, 8}, true},
		{"Reconnecting... waiting for network", []int{0, 8}, true},
	} {
		var o outage
		for i, second := range row.seconds {
			want := row.hopeless && i == len(row.seconds)-1
			assert.Equal(t, want, o.hopeless(turnError{Message: row.message}, time.Unix(int64(second), 0)), "%+v", row)
		}
	}
}
