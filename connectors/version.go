package connectors

import (
	"slices"
	"strconv"
	"strings"
)

// Older reports whether a version, such as 2.34.1, comes before another. Only
// the leading numbers count. A version that has none is not older.
func Older(version, other string) bool {
	numbers := versionNumbers(version)
	return len(numbers) > 0 && slices.Compare(numbers, versionNumbers(other)) < 0
}

func versionNumbers(version string) (numbers []int) {
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, number)
	}
	return numbers
}
