package taskfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentco/agentco/db/model"
)

// A task that wrongly arrives as done is never seen again, and one that wrongly arrives as
// open is. So a row is done only if a cell plainly says so, and no other cell says otherwise.

// resolution is what one cell of a resolution column says.
type resolution struct {
	text string
	// status is empty if the cell gives none.
	status model.TaskStatus
	// notDone is set by a "no" in a column such as Done.
	notDone bool
	// understood is false for a value that the preview has to name. A date is not listed at all.
	understood, isDate bool
}

// tickColumn is what a whole resolution column tells about its cells.
type tickColumn struct {
	// means is what a yes stands for, by the column's name: done, cancelled, or nothing.
	means model.TaskStatus
	// hasYes is set if a cell has a yes or a tick. Beside those, an x may be a cross.
	hasYes bool
	// isPercent is set if its numbers go up to 100, so that 1 is no yes.
	isPercent bool
}

// tickColumnsOf surveys the resolution columns of a sheet, and returns them by their index.
func tickColumnsOf(s *sheet, fields []Field) []tickColumn {
	columns := make([]tickColumn, len(s.columns))
	for i, name := range s.columns {
		// As in isDone and closedAt.
		word := strings.TrimSuffix(strings.TrimPrefix(fold(name), "is"), "at")
		if status := statusWords(word); isFinished(status) {
			columns[i].means = status
		}
		columns[i].isPercent = strings.Contains(name, "%")
	}
	for _, r := range s.rows {
		for _, c := range r.cells {
			if fields[c.column] != Resolution {
				continue
			}
			column := &columns[c.column]
			number, isNumber := numberIn(c.text)
			column.hasYes = column.hasYes || isYes(c.text)
			column.isPercent = column.isPercent || (isNumber && number > 1 && number <= 100)
		}
	}
	return columns
}

func isFinished(status model.TaskStatus) bool {
	return status == model.TaskDone || status == model.TaskCancelled
}

func numberIn(text string) (number float64, ok bool) {
	number, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return number, err == nil
}

// read takes a word such as Fixed in any column. A yes, a number or a date counts only under a name such as Done.
func (c tickColumn) read(text string) resolution {
	said := resolution{text: text, understood: true}
	digits, hasPercentSign := strings.CutSuffix(text, "%")
	number, isNumber := numberIn(digits)
	isPercent := c.isPercent || hasPercentSign
	switch {
	case c.means == "":
		said.status = statusWords(text)
		said.understood = said.status != "" || saysNothing(text) || closesUndone(text)
	case isYes(text), valueKey(text) == "x" && !c.hasYes, isNumber && !isPercent && number == 1, isNumber && isPercent && number == 100:
		said.status = c.means
	case isNo(text), isNumber && !isPercent && number == 0:
		said.notDone = c.means == model.TaskDone
	case isPastDate(text, time.Now()):
		said.status, said.isDate = c.means, true
	default:
		said.status = statusWords(text)
		said.understood = said.status != "" || saysNothing(text) || (isNumber && number == 0)
	}
	return said
}

// status returns the status of a row, whose status cell has text, and counts the values that led to it.
func (r *reading) status(of row, text string) model.TaskStatus {
	var resolutions []resolution
	for _, c := range of.cells {
		if r.fields[c.column] != Resolution {
			continue
		}
		said := r.tickColumns[c.column].read(oneLine(c.text))
		if chosen, found := r.chosenStatuses[valueKey(said.text)]; found {
			said = resolution{text: said.text, status: chosen, understood: true}
		}
		resolutions = append(resolutions, said)
	}
	own, isChosen := r.chosenStatuses[valueKey(text)]
	if isChosen {
		r.count(Status, text, string(own), true)
		return own
	}
	own, isMark := r.marks[text]
	if !isMark {
		own = statusWords(text)
	}
	decided, against := decide(text, own, resolutions)
	if against != "" {
		r.notes.add(of.line, "its status is %q, but another cell says %q, so it stays open.", short(text), short(against))
	}
	status := cmp.Or(decided, model.TaskBacklog)
	r.count(Status, text, string(status), decided != "")
	for _, said := range resolutions {
		// Beside a status that is known, only a value that could have cancelled the task is worth a look.
		if !said.isDate && (text == "" || (!said.understood && (own == "" || own == model.TaskDone))) {
			r.count(Resolution, said.text, string(status), said.understood)
		}
	}
	return status
}

// decide weighs a row's own status, which is empty if its text is unknown, against its resolutions.
// It returns no status if nothing tells. against is the cell that kept a finished status from counting.
func decide(text string, own model.TaskStatus, resolutions []resolution) (status model.TaskStatus, against string) {
	find := func(fits func(resolution) bool) (resolution, bool) {
		if at := slices.IndexFunc(resolutions, fits); at >= 0 {
			return resolutions[at], true
		}
		return resolution{}, false
	}
	open, saysOpen := find(func(r resolution) bool { return r.status != "" && !isFinished(r.status) })
	no, saysNo := find(func(r resolution) bool { return r.notDone })
	_, saysCancelled := find(func(r resolution) bool { return r.status == model.TaskCancelled })
	_, saysUndone := find(func(r resolution) bool { return closesUndone(r.text) })
	_, saysDone := find(func(r resolution) bool { return r.status == model.TaskDone })
	switch {
	case own != "" && !isFinished(own):
		return own, ""
	case own != "" && saysOpen:
		return open.status, open.text
	case text == "" && saysOpen:
		return open.status, ""
	case own == "" && (saysOpen || soundsOpen(text)):
		return "", ""
	case own == model.TaskCancelled || saysCancelled:
		return model.TaskCancelled, ""
	case own == model.TaskDone && saysNo:
		return model.TaskBacklog, no.text
	case saysNo || (own == "" && !saysDone):
		return "", ""
	case saysUndone:
		return model.TaskCancelled, ""
	}
	return model.TaskDone, ""
}
