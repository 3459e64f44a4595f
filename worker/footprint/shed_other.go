//go:build !linux

package footprint

import "runtime/debug"

func shed() { debug.FreeOSMemory() }
