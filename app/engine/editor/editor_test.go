package editor

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFindTakesTheFirstEditorThatCanRunThere(t *testing.T) {
	for _, row := range []struct {
		name, setting, visual, editor string
		installed                     []string
		terminal                      bool
		want, refusal                 string
	}{
		{name: "the setting comes first", setting: "zed --new", visual: "code", installed: []string{"zed", "code"}, want: "zed"},
		{name: "a path with a space needs no quotes", setting: "/my apps/paint", installed: []string{"/my apps/paint"}, want: "paint"},
		{name: "VISUAL comes before EDITOR", visual: "subl -w", editor: "zed", installed: []string{"zed", "subl"}, want: "subl"},
		{name: "vim in a terminal", editor: "vim", installed: []string{"vim", "code"}, terminal: true, want: "vim"},
		{name: "no vim without one", editor: "vim", installed: []string{"vim", "code"}, want: "code"},
		{name: "nor emacs -nw", editor: "emacs -nw", installed: []string{"emacs", "zed"}, want: "zed"},
		{name: "the opener comes last", editor: "gone", installed: []string{opener()}, want: opener()},
		{name: "a wrong setting is not passed over", setting: "gone", installed: []string{"code"}, refusal: "cannot be run"},
		{name: "none", refusal: "No editor was found"},
	} {
		t.Run(row.name, func(t *testing.T) {
			found, err := Find(Search{
				Setting: row.setting, HasTerminal: row.terminal,
				Getenv: func(name string) string { return map[string]string{"VISUAL": row.visual, "EDITOR": row.editor}[name] },
				LookPath: func(name string) (string, error) {
					if slices.Contains(row.installed, name) {
						return name, nil
					}
					return "", exec.ErrNotFound
				},
			})
			if row.refusal != "" {
				assert.ErrorContains(t, err, row.refusal)
				return
			}
			assert.NoError(t, err)
			assert.Equal(t, row.want, found.Name)
		})
	}
}
