package terminal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoTextSteersTheTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\x1b[0m":    "red",
		"\x1b]0;title\x07after": "after",
		"safe\rrm -rf":          "safe\nrm -rf",
		"one\r\ntwo\tthree":     "one\ntwo\tthree",
		"back\bspace":           "back\ufffdspace",
		"name\u202egnp.exe":     "name\ufffdgnp.exe",
	} {
		require.Equal(t, want, Plain(text))
	}
}

func TestADiffHidesNothing(t *testing.T) {
	require.Equal(t, "␛[8mhidden␍\n", Visible("\x1b[8mhidden\r\n"))
}

func TestALineIsCutBetweenCharacters(t *testing.T) {
	require.Equal(t, "äö …", Line("äö\n  üß", 4))
	require.Equal(t, "äö üß", Line("äö\n  üß", 5))
}

func TestJSONKeepsItsValueAndSteersNothing(t *testing.T) {
	var out strings.Builder
	printer := Printer{Out: &out, JSON: true}
	printer.Result(map[string]string{"title": "a<b\u202e\x7f"}, "for people")
	require.Equal(t, `{"title":"a<b\u202e\u007f"}`+"\n", out.String()) //nolint:testifylint // The spelling matters.
}

func TestTheLastCellOfATableKeepsItsLines(t *testing.T) {
	require.Equal(t, "KEY     NOTE\nACME-1  one\n        two\n", Table([][]string{{"KEY", "NOTE"}, {"ACME-1", "one\ntwo"}}))
}
