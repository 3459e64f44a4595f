package footprint

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/sys/unix"
)

func shed() {
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var start, end, inode uintptr
	var mode, skipped string
	var clean [][2]uintptr
	for line := range strings.Lines(string(mappings)) {
		if first, _, _ := strings.Cut(line, " "); !strings.HasSuffix(first, ":") {
			_, _ = fmt.Sscanf(line, "%x-%x %s %s %s %d", &start, &end, &mode, &skipped, &skipped, &inode)
		} else if first == "Anonymous:" && strings.HasSuffix(line, " 0 kB\n") && inode != 0 && !strings.Contains(mode, "w") {
			// With no anonymous page, the mapping holds nothing that its file does not.
			clean = append(clean, [2]uintptr{start, end - start})
		}
	}
	// This comes last, since any work after it brings its pages back.
	debug.FreeOSMemory()
	for _, span := range clean {
		_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, span[0], span[1], unix.MADV_DONTNEED)
	}
}
