// Package taskfile reads tasks from CSV, JSON and markdown, and writes
// them as CSV and JSON. Every format becomes a sheet, whose columns are mapped to
// the fields of a task, and whose rows are then matched with a company's tasks.
package taskfile

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/agentco/agentco/connectors/ansi"
	"github.com/agentco/agentco/db/model"
)

// The limits of one import.
const (
	MaxBytes   = 25 << 20
	MaxRows    = 20_000
	maxColumns = 5000
)

// Format is a kind of file.
//
//agentco:enum
type Format string

// The formats. Markdown is only read.
const (
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
)

// FormatOf returns the format that a file's name implies, or "".
func FormatOf(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv":
		return CSV
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".md", ".markdown":
		return Markdown
	}
	return ""
}

// CheckSize refuses a file that is too large.
func CheckSize(size int64) error {
	if size > MaxBytes {
		return model.Errorf(model.Invalid, "The file is larger than the limit of %d MB. Import it in parts.", MaxBytes>>20)
	}
	return nil
}

// sheet is a file of any format, as rows under named columns.
type sheet struct {
	format Format
	// columns has a name once, however often the file repeats it. index finds it by its folded form.
	columns []string
	index   map[string]int
	rows    []row
	notes   notes
	// writer is the program that wrote the file, where its reader can tell. See source.
	writer string
	// mapped has the columns whose field the reader knows better than their name tells.
	mapped map[int]Field
	// marks are what the boxes of a checklist mean. One that its legend explains in unknown words has no status.
	marks map[string]model.TaskStatus
}

type row struct {
	line  int
	cells []cell
	// under is the number of the row that this one is nested in, counted from 1.
	under int
}

// cell is never blank. A row has several for a column that is repeated, or is a list.
type cell struct {
	column int
	text   string
}

func newSheet(format Format) *sheet {
	return &sheet{format: format, index: map[string]int{}, mapped: map[int]Field{}}
}

// fold drops what people vary in a name: its case, accents, spaces and punctuation.
func fold(name string) string {
	folded := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name))
	if folded == "" {
		return strings.TrimSpace(name)
	}
	return folded
}

func (s *sheet) column(name string) int {
	folded := fold(name)
	if _, known := s.index[folded]; !known {
		s.index[folded], s.columns = len(s.columns), append(s.columns, oneLine(name))
	}
	return s.index[folded]
}

func (s *sheet) has(folded ...string) bool {
	return !slices.ContainsFunc(folded, func(name string) bool { _, has := s.index[name]; return !has })
}

func (r *row) put(column int, text string) {
	if !isBlank(text) {
		r.cells = append(r.cells, cell{column, text})
	}
}

func (s *sheet) add(r row) error {
	switch {
	case len(r.cells) == 0:
	case len(s.rows) == MaxRows:
		return tooManyRows(r.line)
	case len(s.columns) > maxColumns:
		return faultAt(r.line, "the file has more than %d columns, which is the limit. Export fewer fields.", maxColumns)
	default:
		s.rows = append(s.rows, r)
	}
	return nil
}

func tooManyRows(line int) error {
	return faultAt(line, "the file has more than %d tasks, which is the limit. Import it in parts.", MaxRows)
}

func faultAt(line int, format string, args ...any) error {
	return model.Errorf(model.Invalid, "Line %d: "+format, append([]any{line}, args...)...)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// oneLine drops escape sequences, and puts a space in the place of each line break or other control.
func oneLine(text string) string {
	parts := strings.FieldsFunc(ansi.Strip(text), func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
	return strings.TrimSpace(strings.Join(parts, " "))
}

// short keeps a message or a sample from repeating a whole cell.
func short(text string) string { return clip(oneLine(text), 80) }

func clip(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

// decode returns text whose lines end in "\n".
func decode(content []byte) (string, error) {
	decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	if err != nil {
		return "", model.Errorf(model.Invalid, "The file is not text (%v). Save it as UTF-8.", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	// A NUL is in no text. U+FFFD is what bad bytes read as, unless the file really has it.
	bad := "\x00\uFFFD"
	if utf8.Valid(content) {
		bad = "\x00"
	}
	if at := strings.IndexAny(text, bad); at >= 0 {
		return "", faultAt(lineAt(text, at), `this is not text in UTF-8, or in UTF-16 with a byte-order mark. Save the file as UTF-8; in Excel, as "CSV UTF-8".`)
	}
	return text, nil
}

// unfenced blanks the code fence around a file that was pasted from a chat.
func unfenced(text string) string {
	opening, rest, _ := strings.Cut(text, "\n")
	inside, closed := strings.CutSuffix(strings.TrimRight(rest, " \n"), "\n```")
	if strings.HasPrefix(opening, "```") && closed && !strings.Contains(inside, "\n```") {
		return "\n" + inside
	}
	return text
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

func read(content []byte, options Options) (*sheet, error) {
	if err := CheckSize(int64(len(content))); err != nil {
		return nil, err
	}
	text, err := decode(content)
	if err != nil {
		return nil, err
	}
	if text = unfenced(text); isBlank(text) {
		return nil, model.Errorf(model.Invalid, "The file is empty.")
	}
	format := options.Format
	if format == "" {
		format = formatIn(text, options)
	}
	switch format {
	case CSV:
		return readCSV(text, options)
	case JSON:
		return readJSON(text)
	case Markdown:
		return readMarkdown(text)
	}
	return nil, model.Errorf(model.Invalid, "format is %q, and must be csv, json or markdown.", format)
}

// formatIn goes by what comes first, since the descriptions in a CSV file can hold checklists.
func formatIn(text string, options Options) Format {
	start := strings.TrimLeft(text, "[ \t\n")
	if strings.HasPrefix(start, "{") || strings.TrimSpace(start) == "]" {
		return JSON
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); isRule(first) {
		return Markdown
	}
	offset := 0
	for line := range strings.Lines(text) {
		if _, _, isItem := checkbox(line); isItem {
			if h := findHeader(text[:offset], options); !h.titled || len(h.names) < 2 {
				return Markdown
			}
			break
		}
		offset += len(line)
	}
	return CSV
}
