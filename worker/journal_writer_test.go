package worker

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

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
