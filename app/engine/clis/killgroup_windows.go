package clis

import "os"

// killGroup ends only the process: Windows has no groups to signal.
func killGroup(leader *os.Process) { _ = leader.Kill() }
