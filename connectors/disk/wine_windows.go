//go:build wine

package disk

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call by which os.RemoveAll deletes a file, and answers in a way that keeps Go from using the
// older call. The build for the tests under Wine therefore sets Go's own switch for that. No release has this file.
//
//go:linkname useOlderDelete internal/syscall/windows.TestDeleteatFallback
var useOlderDelete bool

func init() { useOlderDelete = true }
