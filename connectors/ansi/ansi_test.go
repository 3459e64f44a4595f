package ansi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/connectors/ansi"
)

func TestColoursCursorMovesAndTitlesAreRemoved(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b[0m a_test.go":                     "FAIL a_test.go",
		"\x1b[2K\x1b[1A\x1b[?25ldone":                         "done",
		"\x1b]0;a title\x07prompt":                            "prompt",
		"\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\": "link",
	} {
		assert.Equal(t, want, ansi.Strip(text))
	}
}

func TestOtherTextAndUnfinishedSequencesStay(t *testing.T) {
	for _, text := range []string{"[31m é\tb\r\n\x07", "cut off \x1b[3", "\x1b]0;no end\nnext line\x07"} {
		assert.Equal(t, text, ansi.Strip(text))
	}
}
