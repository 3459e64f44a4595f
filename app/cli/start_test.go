package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestADeadlineIsADurationOrATimeInTheUsersZone(t *testing.T) {
	now := time.Date(2027, 3, 30, 22, 0, 0, 0, time.FixedZone("", 2*3600))
	for text, want := range map[string]string{
		"90m": "2027-03-30T21:30:00Z", "23:00": "2027-03-30T21:00:00Z", "07:00": "2027-03-31T05:00:00Z",
		"2027-04-01 07:00": "2027-04-01T05:00:00Z", "2027-04-01T07:00:00Z": "2027-04-01T07:00:00Z",
	} {
		at, err := parseDeadline(text, now)
		require.NoError(t, err)
		require.Equal(t, want, at.UTC().Format(time.RFC3339), text)
	}
	for _, text := range []string{"", "90", "-1h", "soon"} {
		_, err := parseDeadline(text, now)
		require.ErrorContains(t, err, "such as 90m", text)
	}
}
