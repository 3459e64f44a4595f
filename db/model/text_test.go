package model_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestHeadlineIsOneShortLineWithoutEscapes(t *testing.T) {
	assert.Equal(t, "red link two lines", model.Headline("\x1b[1;31mred\x1b[0m \x1b]8;;https://example.com\alink\x1b]8;;\x1b\\ two\r\n\x00lines\n"))
	assert.Equal(t, strings.Repeat("é", 200)+"…", model.Headline(strings.Repeat("é", 201)))
}
