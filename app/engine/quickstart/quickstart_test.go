package quickstart

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPromptLosesNothingToItsTitle(t *testing.T) {
	long := strings.Repeat("é", 121)
	for prompt, want := range map[string][2]string{
		"\ufeff Fix it \n":  {"Fix it", ""},
		"Fix it\r\nPlease.": {"Fix it", "Fix it\r\nPlease."},
		"Fix\tit":           {"Fix it", "Fix\tit"},
		long:                {long[:240] + "…", long},
	} {
		title, description := split(prompt)
		require.Equal(t, want, [2]string{title, description})
	}
}
