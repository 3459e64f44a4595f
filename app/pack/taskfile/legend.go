package taskfile

import (
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// A legend is a list that explains a checklist's marks, such as "- [~] In progress". Its items are no tasks.

var (
	namesLegend = among("legend, status legend, task legend, task status legend, progress legend, leyenda, legenda, Legende, légende")
	// mayNameLegend knows labels that could also stand above tasks.
	mayNameLegend = among("key, status key, keys, status, statuses, format, notation, conventions, symbols, marks, markers, status markers, clave, chave, clé")
)

// legendLength returns how many of the first items make a legend. They are those below one line of text.
func legendLength(items []*checklistItem) int {
	label := items[0].label
	isNamed := namesLegend(label)
	isLabelled := isNamed || mayNameLegend(label)
	seen := map[string]bool{}
	for i, item := range items {
		box, meaning := boxWord(item.mark), statusWords(firstClause(item.title))
		follows := i == 0 || item.line == items[i-1].line+1
		var explains bool
		switch {
		case seen[box] || item.labelLine != items[0].labelLine || item.under != 0:
		case isNamed && follows && tellsOfStatus(item.title):
			explains = true
		case box == notTicked:
			explains = meaning == model.TaskBacklog || meaning == model.TaskTodo || isNo(firstClause(item.title))
		case box == ticked:
			explains = meaning == model.TaskDone || (isLabelled && meaning != "")
		default:
			explains = isLabelled || meaning != ""
		}
		if !explains {
			break
		}
		seen[box] = true
	}
	if len(seen) == 1 && !isLabelled {
		return 0
	}
	return len(seen)
}

// tellsOfStatus reports whether a text has a word such as "finished" or "not".
func tellsOfStatus(text string) bool {
	return soundsOpen(text) || slices.ContainsFunc(wordsOf(text), func(word string) bool { return statusWords(word) != "" })
}

// firstClause returns "Done" of "= Done (and merged)".
func firstClause(text string) string {
	text = strings.TrimLeft(text, "=:-–—→ ")
	for _, end := range []string{"(", ":", ";", " - ", " – ", " — ", "/"} {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}

// meaningIn returns the status that an item of a legend gives its mark, or none if that is not understood.
func meaningIn(item *checklistItem) model.TaskStatus {
	status, box := statusWords(firstClause(item.title)), boxWord(item.mark)
	saysDone := slices.ContainsFunc(wordsOf(item.title), func(word string) bool { return statusWords(word) == model.TaskDone })
	switch {
	case box == notTicked:
		return model.TaskBacklog
	case status == model.TaskDone && soundsOpen(item.title):
		return ""
	case status == "" && box == ticked && saysDone && !soundsOpen(item.title):
		return model.TaskDone
	}
	return status
}

// takeLegends returns the items that are tasks, and gives the sheet's marks the meanings that its legends have.
func (s *sheet) takeLegends(items []*checklistItem) (tasks []*checklistItem) {
	explained := map[string]bool{}
	for i := 0; i < len(items); {
		length := 0
		if i == 0 || items[i].labelLine != items[i-1].labelLine {
			length = legendLength(items[i:])
		}
		if length == 0 {
			tasks = append(tasks, items[i])
			i++
			continue
		}
		for _, item := range items[i : i+length] {
			s.notes.add(item.line, "%q explains the mark [%1s], and is no task.", short(item.title), item.mark)
			s.marks[boxWord(item.mark)], explained[item.mark] = meaningIn(item), true
		}
		i += length
	}
	if at := slices.IndexFunc(tasks, func(item *checklistItem) bool { return item.mark == "-" }); at >= 0 && !explained["-"] {
		s.notes.add(tasks[at].line, `[-] usually means cancelled. If it means in progress in this file, map the status "-" to todo.`)
	}
	return tasks
}
