//go:build linux

package bench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// settling is how long after its last work a process's memory is measured.
const settling = 2 * time.Second

func milliseconds(d time.Duration) figure { return figure{value: d.Seconds() * 1000, unit: "ms"} }

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func middle(samples []time.Duration) figure {
	slices.Sort(samples)
	return milliseconds(samples[len(samples)/2])
}

func median(count int, once func() time.Duration) figure {
	samples := make([]time.Duration, count)
	for i := range samples {
		samples[i] = once()
	}
	return middle(samples)
}

// within reports whether done came true in time. Its pauses are a fiftieth of the
// wait so far, so that asking neither slows what is measured nor adds much to it.
func within(patience time.Duration, done func() bool) bool {
	for began := time.Now(); !done(); time.Sleep(max(time.Millisecond, time.Since(began)/50)) {
		if time.Since(began) > patience {
			return false
		}
	}
	return true
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	require.True(t, within(3*harness.Patience, done), "gave up waiting for %s", what)
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// memory is the proportional set size (PSS) of some processes: each page that
// they have in RAM, divided by the number of processes that share it.
func memory(processes ...proctree.ID) figure { return rollUp("Pss", processes) }

// privateMemory is the part of the PSS that no file backs: heaps, stacks and shared memory.
// The rest is pages of programs and libraries, which the kernel drops when it needs room.
// Private_Clean and Private_Dirty would count those too, whenever only one process maps them.
func privateMemory(processes ...proctree.ID) figure {
	total := rollUp("Pss_Anon", processes)
	total.value += rollUp("Pss_Shmem", processes).value
	return total
}

// rollUp sums a field of the kernel's account of some processes' memory.
func rollUp(field string, processes []proctree.ID) figure {
	total := figure{unit: "MiB"}
	for _, process := range processes {
		_, rest, _ := strings.Cut(read(fmt.Sprintf("/proc/%d/smaps_rollup", process.PID)), "\n"+field+":")
		var kibibytes float64
		_, _ = fmt.Sscan(rest, &kibibytes)
		total.value += kibibytes / 1024
	}
	return total
}

// processorTime is what some processes have used, with their children that have exited.
func processorTime(processes []proctree.ID) (total time.Duration) {
	for _, process := range processes {
		// This is the id that clock_getcpuclockid gives. /proc counts only in hundredths of a second.
		var own unix.Timespec
		_ = unix.ClockGettime(int32(^process.PID<<3|2), &own)
		total += time.Duration(own.Nano())
		stat := read(fmt.Sprintf("/proc/%d/stat", process.PID))
		if after := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(after) > 0 {
			for _, childrens := range after[13:15] {
				hundredths, _ := strconv.Atoi(childrens)
				total += time.Duration(hundredths) * 10 * time.Millisecond
			}
		}
	}
	return total
}

func members(t testing.TB, tree *proctree.Tree) []proctree.ID {
	processes, err := tree.Members()
	require.NoError(t, err)
	return processes
}

// family returns a process with its descendants.
func family(t testing.TB, pid int) []proctree.ID {
	return members(t, proctree.New(t.Name(), harness.Process(t, pid)))
}

// client calls an API over connections that it keeps, as a page does.
type client struct {
	t           testing.TB
	base, token string
}

var connections = &http.Client{Transport: &http.Transport{DisableCompression: true}, Timeout: harness.Patience}

func (c client) try(method, path string, body any) ([]byte, error) {
	var payload []byte
	if body != nil {
		payload, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, c.base+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := connections.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

func (c client) send(method, path string, body any) []byte {
	c.t.Helper()
	answer, err := c.try(method, path, body)
	require.NoError(c.t, err)
	return answer
}

func (c client) get(path string) []byte { return c.send(http.MethodGet, path, nil) }

// create returns the id of the record that it posts.
func (c client) create(path string, body fields) string {
	return decode[struct{ ID string }](c.t, c.send(http.MethodPost, path, body)).ID
}

func decode[T any](t testing.TB, text []byte) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(text, &value))
	return value
}
