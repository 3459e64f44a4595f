//go:build linux

package bench_test

import (
	"fmt"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

// largeTasks reads tasks that an older version took, with descriptions far over today's limit.
func largeTasks(b *testing.B, r *report) {
	const count = 15
	a := runningAgentco(b)
	for range count {
		a.create(a.company+"/tasks", fields{"title": "A pasted log", "status": "blocked"})
	}
	a.stop(syscall.SIGTERM)
	a.sql("UPDATE tasks SET description = replace(hex(zeroblob(7 * 65536)), '00', 'a line of a log ');")
	a.start()

	largest := len(a.get("/status"))
	for _, list := range []string{a.company + "/tasks", "/inbox"} {
		items := 0
		for after := new(""); after != nil; {
			body := a.get(list + "?after=" + url.QueryEscape(*after))
			page := decode[model.List[struct{}]](b, body)
			largest, items, after = max(largest, len(body)), items+len(page.Items), page.Next
		}
		require.Equal(b, count, items)
	}
	r.atMost("15 stored tasks of 7 MB: the largest page of the tasks, the inbox and the status", figure{value: float64(largest) / (1 << 20), unit: "MiB"}, 10)
	r.atMost("15 stored tasks of 7 MB: the app's peak of resident memory while all are read", peakMemory(b, a.serve.Process.Pid), 190)
}

// peakMemory is the most that a process has had in RAM, with the pages of its binary.
func peakMemory(b *testing.B, pid int) figure {
	_, rest, _ := strings.Cut(read(fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	var kibibytes float64
	_, err := fmt.Sscan(rest, &kibibytes)
	require.NoError(b, err)
	return figure{value: kibibytes / 1024, unit: "MiB"}
}
