package mcp

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *server) addLibraryTools() {
	add(s, tool{"search", everyone, reads, "Search tasks, comments, documents and messages."}, (*desk).search)
	add(s, tool{"list_documents", everyone, reads, "List the company's shared documents."}, (*desk).listDocuments)
	add(s, tool{"read_document", everyone, reads, "Read a document."}, (*desk).readDocument)
	add(s, tool{"write_document", writers, adds, "Create a markdown document, or save a new version of one."}, (*desk).writeDocument)
	add(s, tool{"attach_text", writers, adds, "Attach text to a task, as a file."}, (*desk).attachText)
}

func (d *desk) search(in struct {
	Query string `json:"query" jsonschema:"Words that must all occur."`
}) (any, error) {
	path, err := d.path("search")
	if err != nil {
		return nil, err
	}
	found, err := client.Get[model.List[model.Match]](d.ctx, d.api, path+"?limit=5&q="+url.QueryEscape(in.Query))
	return object{"items": each(found.Items, func(m model.Match) object {
		return object{"kind": m.Kind, "task": m.TaskKey, "title": m.Title, "excerpt": clip(strings.Join(m.Excerpt, ""), lineSize)}
	})}, err
}

func documentHeading(doc model.DocumentHead) object {
	return object{"title": doc.Title, "version": doc.Version, "by": doc.AuthorName}
}

func (d *desk) listDocuments(in paging) (any, error) {
	return companyPage(d, "documents", url.Values{}, in, documentHeading)
}

func (d *desk) document(title string) (model.Document, error) {
	id, err := d.idIn("document", title)
	if err != nil {
		return model.Document{}, err
	}
	if id == "" {
		return model.Document{}, model.Errorf(model.Invalid, "title is required.")
	}
	return client.Get[model.Document](d.ctx, d.api, "/documents/"+id)
}

func (d *desk) readDocument(in struct {
	Title string `json:"title"`
	paging
}) (any, error) {
	doc, err := d.document(in.Title)
	if err != nil {
		return nil, err
	}
	body := []rune(doc.Body)
	from, err := strconv.Atoi(cmp.Or(in.After, "0"))
	if err != nil || from < 0 || from > len(body) {
		return nil, model.Errorf(model.Invalid, "after is %q, which is no place in this document. Leave it out to read from the start.", in.After)
	}
	answer, to := documentHeading(doc.DocumentHead), min(from+wholeSize, len(body))
	answer["body"] = string(body[from:to])
	if to < len(body) {
		answer["next"] = strconv.Itoa(to)
	}
	return answer, nil
}

func (d *desk) writeDocument(in struct {
	Title       string `json:"title"`
	Body        string `json:"body"`
	BaseVersion int    `json:"baseVersion,omitempty" jsonschema:"To replace one: the version that you read."`
	Append      bool   `json:"append,omitempty" jsonschema:"Add to its end instead."`
}) (any, error) {
	doc, err := d.document(in.Title)
	switch {
	case client.CodeOf(err) == model.NotFound && in.BaseVersion == 0:
		doc, err = create[model.Document](d, "documents", object{"title": in.Title, "body": in.Body})
	case err != nil:
		return nil, err
	case in.Append:
		body := strings.TrimRight(doc.Body, "\n") + "\n\n" + in.Body
		doc, err = client.PatchRepeatable[model.Document](d.ctx, d.api, "/documents/"+doc.ID, object{"body": body, "baseVersion": doc.Version})
	case in.BaseVersion == 0:
		return nil, model.Errorf(model.Conflict, "%q exists. Read it and give its baseVersion to replace it, or use append.", doc.Title)
	default:
		doc, err = client.PatchRepeatable[model.Document](d.ctx, d.api, "/documents/"+doc.ID, object{"body": in.Body, "baseVersion": in.BaseVersion})
	}
	return documentHeading(doc.DocumentHead), err
}

func (d *desk) attachText(in struct {
	taskRef
	Name string `json:"name" jsonschema:"Such as results.csv."`
	Text string `json:"text"`
}) (any, error) {
	task, err := d.task(in.Task)
	if err != nil {
		return nil, err
	}
	file, err := client.PostRepeatable[named](d.ctx, d.api, "/tasks/"+task.ID+"/attachments?name="+url.QueryEscape(in.Name), []byte(in.Text))
	return object{"stored": true, "name": file.Name}, err
}
