package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/routine/schedule"
)

func TestChangesOfTheClocksNeitherSkipNorDoubleAFiring(t *testing.T) {
	for _, c := range []struct{ zone, cron, from, want string }{
		{"Europe/Berlin", "30 2 * * *", "2027-03-27 00:00", "03-27 02:30+0100, 03-28 03:30+0200, 03-29 02:30+0200"},
		{"Europe/Berlin", "30 2 * * *", "2027-10-30 00:00", "10-30 02:30+0200, 10-31 02:30+0200, 11-01 02:30+0100"},
		{"America/New_York", "30 2 * * *", "2027-03-14 00:00", "03-14 03:30-0400, 03-15 02:30-0400"},
		{"America/New_York", "30 1 * * *", "2027-11-07 00:00", "11-07 01:30-0400, 11-08 01:30-0500"},
		{"Europe/Berlin", "30 * * * *", "2027-03-28 01:00", "03-28 01:30+0100, 03-28 03:30+0200, 03-28 04:30+0200"},
		{"Europe/Berlin", "@hourly", "2027-10-31 01:30", "10-31 02:00+0200, 10-31 02:00+0100, 10-31 03:00+0100"},
		{"Europe/Berlin", "*/30 * * * *", "2027-10-31 01:45", "10-31 02:00+0200, 10-31 02:30+0200, 10-31 02:00+0100, 10-31 02:30+0100, 10-31 03:00+0100"},
		{"Australia/Lord_Howe", "15 2 * * *", "2027-10-03 00:00", "10-03 02:45+1100, 10-04 02:15+1100"},
		{"Australia/Lord_Howe", "45 1 * * *", "2027-04-04 00:00", "04-04 01:45+1100, 04-05 01:45+1030"},
		{"Australia/Lord_Howe", "0 * * * *", "2027-10-03 00:30", "10-03 01:00+1030, 10-03 02:30+1100, 10-03 03:00+1100"},
		{"Australia/Lord_Howe", "0 9 * * *", "2027-04-03 00:00", "04-03 09:00+1100, 04-04 09:00+1030"},
		{"America/Havana", "@daily", "2027-03-13 12:00", "03-14 01:00-0400, 03-15 00:00-0400"},
		{"UTC", "0 0 13 * fri", "2027-01-07 00:00", "01-08 00:00+0000, 01-13 00:00+0000, 01-15 00:00+0000"},
		{"UTC", "0 0 29 2 *", "2096-03-01 00:00", "02-29 00:00+0000"},
		{"UTC", "0 0 * * 7", "2027-01-01 00:00", "01-03 00:00+0000"},
	} {
		zone, err := schedule.Zone(c.zone)
		require.NoError(t, err)
		s, err := schedule.Parse(c.cron, zone)
		require.NoError(t, err)
		from, err := time.ParseInLocation("2006-01-02 15:04", c.from, zone)
		require.NoError(t, err)
		var got []string
		for _, at := range s.Upcoming(s.Next(from), strings.Count(c.want, ",")+1) {
			got = append(got, at.In(zone).Format("01-02 15:04-0700"))
		}
		require.Equal(t, c.want, strings.Join(got, ", "), "%s in %s", c.cron, c.zone)
	}
}

func TestWhatIsNoScheduleIsRefused(t *testing.T) {
	for _, text := range []string{"", "daily", "* * * *", "* * * * * *", "61 * * * *", "*/0 * * * *", ", * * * *", "0 0 30 2 *", "@every 5s", "TZ=UTC", "CRON_TZ=UTC * * * * *"} {
		_, err := schedule.Parse(text, time.UTC)
		require.Error(t, err, text)
	}
	for _, name := range []string{"", "Local", "Berlin", "../etc"} {
		_, err := schedule.Zone(name)
		require.Error(t, err, name)
	}
}
