package model

import (
	"fmt"
	"strings"
)

// Criterion is one condition of a task's acceptance.
type Criterion struct {
	Text    string `json:"text,omitempty" text:"line" doc:"A sentence for the reviewer to judge."`
	Command string `json:"command,omitempty" text:"own" doc:"Or a shell command that must exit 0. Setting one takes the admin scope."`
}

// MaxCriteria is the most criteria that a task has.
const MaxCriteria = 100

func CheckCriteria(criteria []Criterion) error {
	if len(criteria) > MaxCriteria {
		return FieldErrorf("criteria", "has %d entries, and the limit is %d.", len(criteria), MaxCriteria)
	}
	for i := range criteria {
		c := &criteria[i]
		c.Text = strings.TrimSpace(c.Text)
		if err := checkCommand("criteria", &c.Command); err != nil {
			return ErrorAt(fmt.Sprintf("criteria[%d].command", i), "", err)
		}
		if (c.Text == "") == (c.Command == "") {
			return FieldErrorf(fmt.Sprintf("criteria[%d]", i), "must have either a text or a command.")
		}
	}
	return nil
}

// maxCommand is below what any system lets one argument be.
const maxCommand = 8000

// checkCommand tidies a shell command, which may have been pasted from Windows.
func checkCommand(field string, command *string) error {
	*command = strings.TrimSpace(strings.ReplaceAll(*command, "\r\n", "\n"))
	if len(*command) > maxCommand || strings.ContainsRune(*command, 0) {
		reason := fmt.Sprintf("can have at most %d bytes, and no NUL character. Put a longer one in a script.", maxCommand)
		return ErrorAt(field, reason,
			Errorf(Invalid, "%s: a command has at most %d bytes, and no NUL character. Put a longer one in a script.", field, maxCommand))
	}
	return nil
}
