package taskfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentco/agentco/db/model"
)

// scanner reads records. It takes a quote inside an unquoted cell as it stands, and
// refuses one that is never closed: LazyQuotes alone would let that swallow the rows below.
type scanner struct {
	// rest starts on line.
	rest   string
	line   int
	comma  rune
	buffer *bufio.Reader
}

// noComma reads a file of one column, in which a comma is text.
const noComma = '\x1f'

func (s *scanner) read(lazy bool) (cells []string, used int, err error) {
	s.buffer.Reset(strings.NewReader(s.rest))
	reader := csv.NewReader(s.buffer)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = s.comma, lazy, s.comma != '\t'
	cells, err = reader.Read()
	return cells, int(reader.InputOffset()), err
}

func (s *scanner) skip(bytes int) {
	s.line += strings.Count(s.rest[:bytes], "\n")
	s.rest = s.rest[bytes:]
}

// next returns the next record that is not empty, with its first line, or io.EOF.
func (s *scanner) next() (cells []string, line int, err error) {
	for {
		empty := len(s.rest) - len(strings.TrimLeft(s.rest, " \n"+string(s.comma)))
		s.skip(strings.LastIndexByte(s.rest[:empty], '\n') + 1)
		var used int
		if cells, used, err = s.read(false); errors.Is(err, csv.ErrBareQuote) {
			cells, used, err = s.read(true)
		}
		line = s.line
		s.skip(used)
		if err != nil {
			return cells, line, err
		}
		if slices.ContainsFunc(cells, func(text string) bool { return !isBlank(text) }) {
			return cells, line, nil
		}
	}
}

// header is a record that may name the columns.
type header struct {
	names []string
	line  int
	// titled is set if a name is that of the title. known counts the names of any field, and width all.
	titled       bool
	known, width int
	below        scanner
}

// beats compares h with a record that was seen before. A row of tasks can have a
// cell such as Task or Done, so one more name alone does not make a header.
func (h header) beats(other header) bool {
	wider := h.width > other.width
	if h.known == other.known {
		return wider && (h.known == 0 || other.width == 1)
	}
	return h.known > other.known && (wider || h.known > other.known+1 || h.known == h.width)
}

// headerSearch is how many records a header is looked for in.
const headerSearch = 20

// findHeader returns the record, under any separator, that names the most fields.
func findHeader(text string, options Options) (best header) {
	commas, start := []rune{',', ';', '\t', '|'}, scanner{rest: text, line: 1, buffer: bufio.NewReader(nil)}
	first, _, _ := strings.Cut(text, "\n")
	if given, found := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); found && given != "" {
		comma, _ := utf8.DecodeRuneInString(given)
		commas = []rune{comma}
		start.skip(len(first))
	}
	for _, comma := range commas {
		s := start
		s.comma = comma
		for range headerSearch {
			names, line, err := s.next()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil || len(names) > maxColumns {
				continue
			}
			if h := options.rate(header{names: names, line: line, below: s}); h.beats(best) {
				best = h
			}
		}
	}
	return best
}

func (o Options) rate(h header) header {
	seen := map[string]bool{}
	for _, name := range h.names {
		folded := fold(name)
		if folded == "" || seen[folded] {
			continue
		}
		seen[folded] = true
		h.width++
		field, _ := usualField(folded)
		chosen, byHand := choice(o.Columns, name)
		if field != Ignore || byHand {
			h.known++
		}
		h.titled = h.titled || field == Title || fold(chosen) == string(Title)
	}
	return h
}

func readCSV(text string, options Options) (*sheet, error) {
	h := findHeader(text, options)
	if h.names == nil {
		return nil, model.Errorf(model.Invalid, "The file has no line that names its columns, such as Title,Status. Add one, of at most %d names.", maxColumns)
	}
	s := newSheet(CSV)
	columns := s.columnsOf(h.names)
	if above := text[:len(text)-len(h.below.rest)]; h.line > 1 && len(strings.FieldsFunc(above, func(r rune) bool { return r == '\n' })) > 1 {
		s.notes.add(h.line, "this is taken for the header, and what is above it is left out.")
	}
	if len(h.names) == 1 {
		h.below.comma = noComma
	}
	for {
		cells, line, err := h.below.next()
		switch {
		case errors.Is(err, io.EOF):
			s.dropTotal()
			return s, nil
		case err != nil:
			return nil, faultAt(line, `a cell opens with a quote and does not end with one. Close it, and double each quote inside it ("").`)
		case s.isHeader(cells):
			columns, h.line = s.columnsOf(cells), line
			continue
		}
		r := row{line: line}
		for i, text := range cells {
			if i < len(columns) {
				r.put(columns[i], fromTextCell(text))
			} else if !isBlank(text) {
				return nil, faultAt(line, "it has %d cells, and the header on line %d has %d. Put quotes around a cell that has %q in it.", len(cells), h.line, len(columns), string(h.below.comma))
			}
		}
		if err := s.add(r); err != nil {
			return nil, err
		}
	}
}

func (s *sheet) columnsOf(names []string) []int {
	columns := make([]int, len(names))
	for i, name := range names {
		if isBlank(name) {
			name = fmt.Sprint("Column ", i+1)
		}
		columns[i] = s.column(name)
	}
	return columns
}

// isHeader reports whether most of a record's cells name columns that the sheet has.
// Exports that were joined each bring a header, and Jira's differ in how often they repeat a column.
func (s *sheet) isHeader(cells []string) bool {
	named, others := map[int]bool{}, 0
	for _, text := range cells {
		if column, known := s.index[fold(text)]; known {
			named[column] = true
		} else if !isBlank(text) {
			others++
		}
	}
	return len(named) > max(1, 2*others)
}

var isTotal = among("total, totals, grand total, sum, suma, soma, Summe, gesamt, somme")

// dropTotal leaves out a last row that sums up a spreadsheet: it has that word, and otherwise only numbers.
func (s *sheet) dropTotal() {
	if len(s.rows) < 2 || len(s.columns) < 2 {
		return
	}
	last := s.rows[len(s.rows)-1]
	hasWords := slices.ContainsFunc(last.cells[1:], func(c cell) bool { return strings.ContainsFunc(c.text, unicode.IsLetter) })
	if isTotal(last.cells[0].text) && !hasWords {
		s.rows = s.rows[:len(s.rows)-1]
		s.notes.add(last.line, "this is taken for a total, and is left out.")
	}
}

// TextCell keeps a spreadsheet from taking text for a formula. Text that looks as
// if it had been treated so is treated again, so that an import can undo it.
func TextCell(text string) string {
	if likeFormula(text) {
		return "'" + text
	}
	return text
}

func fromTextCell(text string) string {
	if likeFormula(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}

func likeFormula(text string) bool {
	return strings.IndexAny(strings.TrimSpace(strings.TrimLeft(text, "'")), "=+-@") == 0
}
