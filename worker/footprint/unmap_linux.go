package footprint

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func unmap() {
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var start, end, inode uintptr
	var mode, skipped string
	for line := range strings.Lines(string(mappings)) {
		if first, _, _ := strings.Cut(line, " "); !strings.HasSuffix(first, ":") {
			_, _ = fmt.Sscanf(line, "%x-%x %s %s %s %d", &start, &end, &mode, &skipped, &skipped, &inode)
		} else if first == "Anonymous:" && strings.HasSuffix(line, " 0 kB\n") && inode != 0 && !strings.Contains(mode, "w") {
			// With no anonymous page, the mapping holds nothing that its file does not.
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
