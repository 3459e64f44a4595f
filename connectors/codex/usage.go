package codex

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// totals is a thread's usage over all of its runs, which is all that Codex reports.
type totals struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

// since returns what was used after the earlier totals.
func (t totals) since(earlier totals) connectors.Usage {
	if t.Input < earlier.Input || t.Output < earlier.Output {
		earlier = totals{} // Codex has started counting again.
	}
	return connectors.Usage{
		InputTokens:  t.Input - earlier.Input,
		CachedTokens: max(0, t.Cached-earlier.Cached),
		OutputTokens: t.Output - earlier.Output,
	}
}

// storedTotals returns the last totals in Codex's own record of a thread. Only
// that record has the usage of a run that failed or was killed, which would
// otherwise be charged to the next run.
func storedTotals(program connectors.Program, thread string) (last totals, found bool) {
	sessions := os.DirFS(filepath.Join(home(program), "sessions"))
	paths, _ := fs.Glob(sessions, "*/*/*/rollout-*-"+thread+".jsonl")
	if len(paths) != 1 {
		return totals{}, false
	}
	file, err := sessions.Open(paths[0])
	if err != nil {
		return totals{}, false
	}
	defer file.Close()
	connectors.ReadLines(file, func(line []byte, _ bool) {
		var record struct {
			Payload struct {
				Info struct {
					Totals *totals `json:"total_token_usage"`
				}
			}
		}
		if bytes.Contains(line, []byte(`"total_token_usage"`)) && json.Unmarshal(line, &record) == nil && record.Payload.Info.Totals != nil {
			last, found = *record.Payload.Info.Totals, true
		}
	})
	return last, found
}
