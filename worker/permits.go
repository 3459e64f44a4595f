package worker

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/disk"
)

// Permits is what the app tells a worker during its run: what the person has decided about tool calls
// and hosts, their new comments, and whether the agent has concluded. The app sends all of it whenever
// any of it changes, so a send that was lost or repeated does no harm.
type Permits struct {
	// Rules let their calls through every time, and Grants once.
	Rules   []Rule   `json:"rules,omitempty"`
	Grants  []Grant  `json:"grants,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
	// Hosts are those that the person lets the sandbox reach just now.
	Hosts    []string            `json:"hosts,omitempty"`
	Steering connectors.Steering `json:"steering,omitzero"`
	// Share is how far the run's totals may go while the app is away, so that all live runs together keep their budget.
	Share Share `json:"share,omitzero"`
	// Concluded is set once the agent has said how the run ends, such as by submitting its work. Polled is
	// the number of the latest poll that the app had seen before it read these permits. The handle sets
	// it.
	Concluded bool  `json:"concluded,omitempty"`
	Polled    int64 `json:"polled,omitempty"`
}

// Rule matches a call whose tool and whole target are the same.
type Rule struct {
	Tool   string `json:"tool"`
	Target string `json:"target"`
}

// Grant is an approval that came after the run that asked had ended.
type Grant struct {
	ID string `json:"id"`
	Rule
}

// Answer is the person's reply to a Question.
type Answer struct {
	Number  int    `json:"number"`
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason,omitempty"`
}

func (f folder) writePermits(permits Permits) error {
	text, err := json.Marshal(permits)
	if err != nil {
		return err
	}
	path := f.path(permitsFile)
	old, _ := os.ReadFile(path)
	// A missing file means the same as empty permits.
	if bytes.Equal(old, text) || (old == nil && string(text) == "{}") {
		return nil
	}
	return disk.WriteFile(path, text)
}

// permits reads what the app last sent. If the file cannot be read, nothing is permitted.
func (f folder) permits() (permits Permits) {
	text, _ := disk.ReadFile(f.path(permitsFile))
	_ = json.Unmarshal(text, &permits)
	return permits
}
