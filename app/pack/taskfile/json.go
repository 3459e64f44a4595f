package taskfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// jsonReader takes a list of objects, an object that holds such a list, or objects one after another.
type jsonReader struct {
	*sheet
	text string
	// line is that of offset. Both only go forwards.
	offset, line int
}

func readJSON(text string) (*sheet, error) {
	r := &jsonReader{sheet: newSheet(JSON), text: text, line: 1}
	for values := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		err := values.Decode(&value)
		switch {
		case errors.Is(err, io.EOF):
			return r.sheet, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, faultAt(lineAt(text, len(strings.TrimRight(text, " \t\n"))), "the JSON stops before its end. Export the file again.")
		case err != nil:
			return nil, syntaxFault(text, int(values.InputOffset()), err)
		}
		if err := r.value(member{value: value, offset: int(values.InputOffset()) - len(value)}); err != nil {
			return nil, err
		}
	}
}

// syntaxFault finds the place of an error in the value that follows an offset.
func syntaxFault(text string, offset int, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[offset:]), new(json.RawMessage))); ok {
		offset += max(0, int(syntax.Offset)-1)
	}
	return faultAt(lineAt(text, offset), "this is not JSON: %v. Correct it, or export the file again.", err)
}

// value reads one whole value of the file.
func (r *jsonReader) value(whole member) error {
	if whole.isList() {
		return r.list(whole, "")
	}
	object := whole.object()
	if list, found := object.taskList(); found {
		return r.list(list, "")
	}
	if object.hasTitle() {
		return r.task(whole, nesting{})
	}
	// Task Master has its lists one level down, each under the name of a tag.
	hasLists := false
	for _, tag := range whole.members() {
		if list, found := tag.object().taskList(); found {
			hasLists = true
			if err := r.list(list, tag.key); err != nil {
				return err
			}
		}
	}
	if hasLists {
		return nil
	}
	return r.task(whole, nesting{})
}

func (r *jsonReader) list(list member, tag string) error {
	tasks := list.members()
	// The search for the word spares the lists of other programs a second reading.
	if bytes.Contains(bytes.ToLower(list.value), []byte(`"dependencies`)) && slices.ContainsFunc(tasks, func(task member) bool {
		object := task.object()
		return isTaskMasters(object) || (tag != "" && object.has("dependencies"))
	}) {
		r.writer = taskMaster
	}
	for _, task := range tasks {
		if err := r.task(task, nesting{taskMasterPlace: taskMasterPlace{tag: tag}}); err != nil {
			return err
		}
	}
	return nil
}

// nesting says what a task is a subtask of.
type nesting struct {
	taskMasterPlace
	// under is the number of the parent's row, and depth how many parents there are.
	under, depth int
}

func (r *jsonReader) task(item member, at nesting) error {
	r.line += strings.Count(r.text[r.offset:item.offset], "\n")
	r.offset = item.offset
	var task map[string]any
	decoder := json.NewDecoder(bytes.NewReader(item.value))
	if decoder.UseNumber(); decoder.Decode(&task) != nil {
		return faultAt(r.line, `%s is not a task. Write each as an object, such as {"title": "Fix the parser"}.`, short(string(item.value)))
	}
	made := row{line: r.line, under: at.under}
	var subtasks []member
	for _, key := range slices.Sorted(maps.Keys(task)) {
		name := fold(key)
		if name == "subtasks" {
			if subtasks = subtasksOf(item); subtasks != nil {
				continue
			}
		}
		column := r.column(key)
		for _, text := range texts(task[key], task) {
			if r.writer == taskMaster {
				text = at.cell(name, text)
			}
			made.put(column, strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\x00", "\uFFFD"))
		}
		if r.writer == taskMaster && name == "details" {
			r.mapped[column] = Description
		}
	}
	if r.writer == taskMaster && at.project() != "" && len(made.cells) > 0 {
		r.mapped[r.column("tag")] = Project
		made.put(r.column("tag"), at.project())
	}
	if len(made.cells) == 0 && len(subtasks) > 0 {
		return faultAt(r.line, "it has subtasks and no title. Give it one.")
	}
	if err := r.add(made); err != nil {
		return err
	}
	return r.subtasks(item, subtasks, at)
}

// subtasksOf returns nil unless a task's subtasks are tasks themselves. Some programs list only their ids.
func subtasksOf(task member) []member {
	subtasks := task.object()["subtasks"].members()
	if !slices.ContainsFunc(subtasks, func(subtask member) bool { return subtask.object().hasTitle() }) {
		return nil
	}
	return subtasks
}

// subtasks reads those of the task that was read last, which stands at a place.
func (r *jsonReader) subtasks(parent member, subtasks []member, at nesting) error {
	if len(subtasks) == 0 {
		return nil
	}
	if at.depth == model.MaxDepth {
		return faultAt(r.line, "its subtasks are nested more than %d deep, which is the limit.", model.MaxDepth)
	}
	below := nesting{under: len(r.rows), depth: at.depth + 1, taskMasterPlace: taskMasterPlace{tag: at.tag, parent: at.fullID(parent.object().id()), siblings: map[string]bool{}}}
	for _, subtask := range subtasks {
		below.siblings[subtask.object().id()] = true
	}
	for _, subtask := range subtasks {
		if err := r.task(subtask, below); err != nil {
			return err
		}
	}
	return nil
}

// texts flattens a field of a task.
func texts(value any, task map[string]any) (all []string) {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		for _, item := range value {
			all = append(all, texts(item, task)...)
		}
		return all
	case map[string]any:
		return objectTexts(value, task)
	}
	return []string{fmt.Sprint(value)}
}

func objectTexts(object, task map[string]any) []string {
	text := func(key string) string { return strings.Join(texts(object[key], task), ", ") }
	_, isMilestone := object["dueOn"]
	switch {
	case object["nodes"] != nil:
		return texts(object["nodes"], task)
	case cmp.Or(text("number"), text("url")) != "" && !isMilestone:
		// Another issue is named in a way that this file names its issues.
		for _, key := range []string{"url", "id", "number"} {
			if object[key] != nil && task[key] != nil {
				return []string{text(key)}
			}
		}
	case object["body"] != nil:
		return []string{signed(cmp.Or(text("authorName"), text("author")), text("createdAt"), text("body"))}
	}
	for _, key := range []string{"login", "name", "title", "text", "number"} {
		if found := text(key); found != "" {
			return []string{found}
		}
	}
	return nil
}
