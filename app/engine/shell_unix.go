//go:build unix

package engine

// shellCommand runs a line below a second shell, which turns its death by a signal
// into an exit status. A test that crashes has failed, and was not interrupted.
func shellCommand(line string) []string {
	return []string{"sh", "-c", `sh -c "$1"; exit $?`, "sh", line}
}
