//go:build unix

package approvals_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/claude"
	"github.com/agentco/agentco/connectors/gemini"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker"
)

// offsetOnly is a worker.JournalStore that keeps no records.
type offsetOnly struct{ offset int64 }

func (s *offsetOnly) Offset(context.Context) (int64, bool, error) { return s.offset, true, nil }

func (s *offsetOnly) Append(_ context.Context, _ int64, batch worker.Batch) (bool, error) {
	s.offset = batch.End
	return true, nil
}

// alone runs a worker with no app, and returns its outcome and all that its folder holds.
func alone(t *testing.T, kind, plan string, shape func(*worker.Spec), permits ...worker.Permits) (outcome worker.Outcome, written string) {
	t.Helper()
	runs, dir := harness.TempDir(t), harness.TempDir(t)
	path := filepath.Join(dir, "plan")
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+plan), 0o700))
	if kind == claude.Kind {
		path = writeStandIn(t)
	}
	spec := worker.Spec{
		RunID: uuid.NewString(), Connector: kind,
		Request: connectors.Request{Program: connectors.Program{Path: path, Env: []string{harness.Path(), "HOME=" + dir}}, Dir: dir, Autonomy: connectors.Ask},
		Limits:  worker.Limits{Time: harness.Patience, Idle: time.Hour, Lease: time.Hour, Orphan: time.Hour, Approval: time.Hour, StopGrace: time.Second},
	}
	shape(&spec)
	pool, err := worker.NewPool(runs, harness.Binary)
	require.NoError(t, err)
	defer pool.Close()
	handle := pool.Handle(spec.RunID, 1)
	defer handle.Close()
	require.NoError(t, handle.Start(spec))
	for _, sent := range permits {
		once, stop := context.WithCancel(t.Context())
		source := func(context.Context) (worker.Permits, <-chan struct{}, error) { return sent, nil, nil }
		handle.Answer(once, time.Hour, source, func(context.Context, error) { stop() })
		stop()
	}
	handle.Watch(t.Context(), worker.WatchOptions{Tick: time.Hour, Lease: time.Hour})
	end, err := handle.Finish(t.Context(), &offsetOnly{}, false)
	require.NoError(t, err)
	require.NotNil(t, end.Outcome, end.Log)
	require.NoError(t, filepath.WalkDir(runs, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		written += string(text)
		return err
	}))
	return *end.Outcome, written
}

func TestWorkerKeepsItsLimitsWithoutTheApp(t *testing.T) {
	t.Parallel()
	const spends = `call a ls; result a ok; call b ls; sleep 600`
	for name, row := range map[string]struct {
		plan    string
		budget  worker.Budget
		reason  worker.Reason
		message string
	}{
		"tokens": {spends, worker.Budget{Tokens: new(int64(200))}, worker.BudgetSpent, "the run used 200 tokens, and 200 were left"},
		"dollars": {spends, worker.Budget{USD: new(0.15), Price: &connectors.Price{Input: 1000}},
			worker.BudgetSpent, "the run cost $0.2000, and $0.1500 was left"},
		"the price of the model that the CLI names": {spends, worker.Budget{USD: new(0.15), Prices: &connectors.Prices{
			Shipped: connectors.PriceList{{Model: "named-by-the-cli", Price: connectors.Price{Input: 1000}}}, Dearest: connectors.Price{Input: 9000},
		}}, worker.BudgetSpent, "the run cost $0.2000, and $0.1500 was left"},
		"the dearest rate": {spends, worker.Budget{USD: new(1.0), Prices: &connectors.Prices{Dearest: connectors.Price{Input: 9000}}},
			worker.BudgetSpent, "the run cost $1.8000, and $1.0000 was left"},
		"the CLI's own limit": {`case "$*" in *--max-budget-usd=0.5*) echo '{"type":"result","subtype":"error_max_budget_usd","is_error":true}'; exit; esac`,
			worker.Budget{USD: new(0.5)}, worker.BudgetSpent, "error_max_budget_usd"},
		"with the result": {`call a ls; result a ok`, worker.Budget{Tokens: new(int64(200))}, "", ""},
		"work after the result": {`echo '{"type":"result","usage":{"input_tokens":1000}}'; echo '{"type":"assistant","message":{"content":[{"type":"tool_use"}]}}'; sleep 600`,
			worker.Budget{Tokens: new(int64(200))}, worker.BudgetSpent, "the run used 1000 tokens, and 200 were left"},
	} {
		outcome, _ := alone(t, claude.Kind, row.plan, func(spec *worker.Spec) { spec.Budget = row.budget })
		assert.Equal(t, []any{row.reason, row.message}, []any{outcome.Reason, outcome.Message}, name)
	}

	outcome, _ := alone(t, claude.Kind, "ask a ls; hear", func(spec *worker.Spec) {
		spec.Limits.Deadline, spec.Limits.Approval = time.Second, harness.Patience
	})
	assert.Equal(t, worker.TimeLimit, outcome.Reason, "a deadline holds while a call waits")

	outcome, _ = alone(t, claude.Kind, `n=0; while [ $((n += 1)) -lt 400 ]; do call a$n ls; result a$n ok; sleep 0.05; done`, func(spec *worker.Spec) {
		spec.Budget.Tokens, spec.Limits.Lease = new(int64(1_000_000)), 200*time.Millisecond
	}, worker.Permits{Share: worker.Share{Tokens: new(int64(100))}})
	assert.Contains(t, outcome.Message, "and 100 were left", "it keeps to its share")
}

func TestSecretIsInNoFileOfARunHoweverItIsSplit(t *testing.T) {
	t.Parallel()
	const a, b, c = "k7Qm2x", "Zp9vLw4RtY", "Hs6NbD3fUe"
	const chunk = `chunk() { printf '{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","messageId":"%s","content":{"text":"%s"}}}}\n' "$1" "$2"; }; `
	for name, row := range map[string]struct {
		kind, plan string
		marks      int
	}{
		"split writes":        {process.Kind, `for fd in 1 2; do for part in $A $B $C; do printf $part >&$fd; sleep 0.02; done; echo >&$fd; done`, 2},
		"wrapped over lines":  {process.Kind, `printf 'key %s\n  %s\r\n\n%s end\n' $A $B $C; printf '%s\n%s\n' $A$B $C >&2`, 4},
		"a letter a line":     {process.Kind, `echo $A$B$C | sed 's/./& /g' | tr ' ' '\n'`, len(a+b+c) - 7},
		"coloured":            {process.Kind, `printf '%s\033[31m%s\033[0m%s\n' $A $B $C`, 1},
		"across the cut":      {process.Kind, `head -c 262124 /dev/zero | tr '\0' x; echo $A$B$C and more; head -c 9000000 /dev/zero | tr '\0' x; echo $A$B$C`, 1},
		"a message of events": {claude.Kind, `result a "$A\\n$B$C"; result b "$A"; result c "$B$C"; echo "not JSON: $A$B$C"`, 3},
		"an escaped input":    {claude.Kind, `ask a "$A\\u005ap9vLw4RtY$C"; result a ok; read -r line; ask b "$A$B\\n$C"; result b ok; read -r line`, 12},
		"the outcome":         {claude.Kind, `{ printf $A$B$C; head -c 16363 /dev/zero | tr '\0' x; echo; } >&2; echo "$A$B$C" >&2; exit 1`, 3},
		"the cut of stderr":   {claude.Kind, `{ printf $A$B$C; head -c 16363 /dev/zero | tr '\0' x; echo; } >&2; exit 1`, 2},
		"streamed deltas": {gemini.Kind, chunk + `echo '{"id":1,"result":{"protocolVersion":1}}'; echo '{"id":2,"result":{"sessionId":"s"}}'
			chunk 1 $A; chunk 1 $B; chunk 1 $C; chunk 2 $A; chunk 3 $B$C; echo '{"id":3,"error":{"message":"'$A$B$C'"}}'`, 3},
	} {
		_, written := alone(t, row.kind, row.plan, func(spec *worker.Spec) {
			spec.Secrets, spec.Request.Program = map[string]string{"KEY": a + b + c}, spec.Request.Program.With("A="+a, "B="+b, "C="+c)
		})
		assert.False(t, strings.Contains(written, b) || strings.Contains(written, c), name)
		assert.Equal(t, row.marks, strings.Count(written, "removed]"), name)
	}
}
