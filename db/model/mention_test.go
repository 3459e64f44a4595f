package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestMentionNamesTheAgentThatWasMeant(t *testing.T) {
	staff := []model.Named{{ID: "ada", Name: "Ada"}, {ID: "lovelace", Name: "Ada Lovelace"}, {ID: "grace", Name: "Grace Hopper"}, {ID: "types", Name: "types"}, {ID: "émile", Name: "Émile"}, {ID: "li", Name: "李明"}, {ID: "bot", Name: "C++ (bot)"}}
	for text, want := range map[string][]string{
		"@Ada":                            {"ada"},
		"Thanks, @ada.":                   {"ada"},
		"(@Ada's idea) **@ÉMILE**":        {"ada", "émile"},
		"@Ada\nLovelace and @Grace":       {"lovelace", "grace"},
		"请@李明看看":                          {"li"},
		"@c++ (bot), hello":               {"bot"},
		"@Adam @Ada2 @ada-bot @ Ada":      nil,
		"mail@ada.example @types/node":    nil,
		"`@Ada` and\n```\n@Grace\n```\n@": nil,
	} {
		assert.Equal(t, want, model.Mentioned(text, staff), text)
	}
}
