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
	add(s, tool{"search", everyone, reads, "Search tasks, comments, documents and messages."}, (*callContext).search)
	add(s, tool{"list_documents", everyone, reads, "List the company's shared documents."}, (*callContext).listDocuments)
	add(s, tool{"read_document", everyone, reads, "Read a document."}, (*callContext).readDocument)
	add(s, tool{"write_document", writers, adds, "Create a markdown document, or save a new version of one."}, (*callContext).writeDocument)
	add(s, tool{"attach_text", writers, adds, "Attach text to a task, as a file."}, (*callContext).attachText)
}

func (cc *callContext) search(in struct {
	Query string `json:"query" jsonschema:"Words that must all occur."`
}) (any, error) {
	path, err := cc.path("search")
	if err != nil {
		return nil, err
	}
	found, err := client.Get[model.List[model.Match]](cc.ctx, cc.api, path+"?limit=5&q="+url.QueryEscape(in.Query))
	return object{"items": each(found.Items, func(m model.Match) object {
		return object{"kind": m.Kind, "task": m.TaskKey, "title": m.Title, "excerpt": clip(strings.Join(m.Excerpt, ""), lineSize)}
	})}, err
}

func documentHeading(doc model.DocumentHead) object {
	return object{"title": doc.Title, "version": doc.Version, "by": doc.AuthorName}
}

func (cc *callContext) listDocuments(in paging) (any, error) {
	return companyPage(cc, "documents", url.Values{}, in, documentHeading)
}

func (cc *callContext) document(title string) (model.Document, error) {
	id, err := cc.idIn("document", title)
	if err != nil {
		return model.Document{}, err
	}
	if id == "" {
		return model.Document{}, model.Errorf(model.Invalid, "title is required.")
	}
	return client.Get[model.Document](cc.ctx, cc.api, "/documents/"+id)
}

func (cc *callContext) readDocument(in struct {
	Title string `json:"title"`
	paging
}) (any, error) {
	doc, err := cc.document(in.Title)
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

func (cc *callContext) writeDocument(in struct {
	Title       string `json:"title"`
	Body        string `json:"body"`
	BaseVersion int    `json:"baseVersion,omitempty" jsonschema:"To replace one: the version that you read."`
	Append      bool   `json:"append,omitempty" jsonschema:"Add to its end instead."`
}) (any, error) {
	doc, err := cc.document(in.Title)
	switch {
	case client.CodeOf(err) == model.NotFound && in.BaseVersion == 0:
		doc, err = create[model.Document](cc, "documents", object{"title": in.Title, "body": in.Body})
	case err != nil:
		return nil, err
	case in.Append:
		body := strings.TrimRight(doc.Body, "\n") + "\n\n" + in.Body
		doc, err = client.PatchRepeatable[model.Document](cc.ctx, cc.api, "/documents/"+doc.ID, object{"body": body, "baseVersion": doc.Version})
	case in.BaseVersion == 0:
		return nil, model.Errorf(model.Conflict, "%q exists. Read it and give its baseVersion to replace it, or use append.", doc.Title)
	default:
		doc, err = client.PatchRepeatable[model.Document](cc.ctx, cc.api, "/documents/"+doc.ID, object{"body": in.Body, "baseVersion": in.BaseVersion})
	}
	return documentHeading(doc.DocumentHead), err
}

func (cc *callContext) attachText(in struct {
	taskRef
	Name string `json:"name" jsonschema:"Such as results.csv."`
	Text string `json:"text"`
}) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	file, err := client.PostRepeatable[named](cc.ctx, cc.api, "/tasks/"+task.ID+"/attachments?name="+url.QueryEscape(in.Name), []byte(in.Text))
	return object{"stored": true, "name": file.Name}, err
}
