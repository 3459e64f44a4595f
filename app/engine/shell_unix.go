//go:build unix

package engine

func shellCommand(line string) []string { return []string{"sh", "-c", line} }
