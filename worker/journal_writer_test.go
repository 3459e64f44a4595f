package worker

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestFloodIsWrittenInPiecesAndWholeSoonAfterItsLastLine(t *testing.T) {
	f := folder(t.TempDir())
	require.NoError(t, f.touch(journalFile))
	journal, err := openJournal(f)
	require.NoError(t, err)
	defer journal.file.Close()
	written := func() int {
		batch, err := readJournal(f.path(journalFile), 0, drainBatch)
		require.NoError(t, err)
		return len(batch.Records)
	}
	synctest.Test(t, func(t *testing.T) {
		say := func(lines int) {
			for range lines {
				require.NoError(t, journal.append(Record{Event: &connectors.Event{Text: "A line"}}, false))
			}
		}
		say(floodRecords + 5)
		require.Equal(t, floodRecords, written())
		require.NoError(t, journal.append(Record{Question: &Question{Number: 1}}, false))
		require.Equal(t, floodRecords+6, written(), "a question does not wait")
		say(5)
		time.Sleep(floodGap)
		synctest.Wait()
		require.Equal(t, floodRecords+11, written())
		say(1)
		require.Equal(t, floodRecords+12, written(), "the flood is over")
	})
}

func TestFloodWaitsForASlowAppAndNotForOneThatIsAway(t *testing.T) {
	for name, app := range map[string]struct {
		beats bool
		want  time.Duration
	}{"slow": {true, storeTimeout}, "away": {false, appTimeout}} {
		t.Run(name, func(t *testing.T) {
			f := folder(t.TempDir())
			require.NoError(t, f.touch(journalFile))
			journal, err := openJournal(f)
			require.NoError(t, err)
			defer journal.file.Close()
			synctest.Test(t, func(t *testing.T) {
				go func() {
					for beat := time.Tick(time.Second); app.beats; f.beat(appBeatFile) {
						select {
						case <-beat:
						case <-t.Context().Done():
							return
						}
					}
				}()
				began, flood := time.Now(), Record{Event: &connectors.Event{Text: strings.Repeat("x", maxBacklog)}}
				for range 3 {
					require.NoError(t, journal.append(flood, false))
				}
				require.InDelta(t, app.want.Seconds(), time.Since(began).Seconds(), 0.1, "it waits once, on the test's own clock")
			})
		})
	}
}
