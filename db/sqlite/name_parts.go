package sqlite

import (
	"database/sql/driver"
	"strings"
	"unicode"
	"unicode/utf8"

	modernc "modernc.org/sqlite"
)

// The search indexes split refresh_token and refresh.token into words, but take refreshToken
// for one. So beside each searched column stands one with the parts of such names, which is
// indexed too. The app fills it, not a trigger: the schema then needs no function of ours, and
// other SQLite programs can still write to the file.

// searchedColumns are, by table, the columns that have one for their parts, named COLUMN_parts.
// Table fills those. A statement that writes such a column itself calls name_parts.
var searchedColumns = map[string][]string{
	"tasks":       {"title", "description"},
	"comments":    {"body"},
	"runs":        {"handoff"},
	"documents":   {"title", "body"},
	"skills":      {"name", "description", "instructions"},
	"messages":    {"body"},
	"attachments": {"name", "searchable"},
	"digests":     {"searchable"},
}

// longestName is in bytes. What is longer is data, such as base64, and has no parts.
const longestName = 100

func init() {
	modernc.MustRegisterDeterministicScalarFunction("name_parts", 1, func(_ *modernc.FunctionContext, args []driver.Value) (driver.Value, error) {
		text, _ := args[0].(string)
		return NameParts(text), nil
	})
}

// NameParts returns the rest of each camelCase name in a text, from each of its parts but
// the first: useRefreshToken.ts gives "RefreshToken.ts Token.ts". Search looks for the starts
// of words, so it then finds any part, and any run of parts.
func NameParts(text string) string {
	var parts []string
	seen := map[string]bool{}
	for name := range strings.FieldsFuncSeq(text, endsName) {
		if len(name) > longestName {
			continue
		}
		var before rune
		for i, r := range name {
			if rest := name[i:]; startsPart(before, rest) && !seen[rest] {
				parts, seen[rest] = append(parts, rest), true
			}
			before = r
		}
	}
	return strings.Join(parts, " ")
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
}

// startsPart reports whether the rest of a name, after the letter before, starts with a new part.
func startsPart(before rune, rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	if !unicode.IsUpper(first) {
		return false
	}
	if !unicode.IsUpper(before) {
		return unicode.IsLetter(before) || unicode.IsDigit(before)
	}
	// The last capital of several starts a part in HTTPServer, but not in URLs.
	after := rest[size:]
	lower := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLower))]
	return lower != "" && lower != "s"
}

// withNameParts adds to the values of a table's row the parts of each searched text among them.
func (c Columns) withNameParts(table string) Columns {
	for _, column := range searchedColumns[table] {
		if text, given := c[column].(string); given {
			c[column+"_parts"] = NameParts(text)
		}
	}
	return c
}
