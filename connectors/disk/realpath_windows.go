package disk

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// RealPath returns the one name that a file has, whichever links lead to it.
// EvalSymlinks alone follows neither a junction nor a drive that subst has made.
func RealPath(path string) (string, error) {
	if final := finalPath(path); final != "" {
		path = final
	}
	return filepath.EvalSymlinks(path)
}

// finalPath returns "" if Windows does not tell. It also does for a file on a network drive,
// which keeps its letter because a batch file cannot run in a folder without one.
func finalPath(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	name := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &name[0], windows.MAX_LONG_PATH, 0)
	if err != nil || length >= windows.MAX_LONG_PATH {
		return ""
	}
	final := strings.TrimPrefix(windows.UTF16ToString(name[:length]), `\\?\`)
	if !filepath.IsAbs(final) {
		return ""
	}
	return final
}
