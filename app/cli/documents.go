package cli

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func documentNoun() noun {
	return noun{
		name: "document", plural: "documents", short: "Documents: markdown that the company shares, with a version for each save",
		owner: "company", title: "title", subject: "title", subjectUsage: "TITLE",
		fields: []field{
			titleField(),
			{"version", "version", kind{}, ""},
			{"author", "authorName", kind{}, ""},
			{"saved", "updatedAt", instant(), ""},
			{"body", "body", prose(), "the markdown" + fromStdin},
		},
		columns:  []string{"version", "saved", "author", "title"},
		destroys: "all its versions",
		examples: map[string]string{
			"add": `"Style guide" --body - < style.md`, "edit": `"Style guide" --base-version 3 --body - < style.md`,
			"show": "\"Style guide\" > style.md\n\"Style guide\" 2", "versions": `"Style guide"`, "remove": `"Style guide" --yes`,
			"diff": "\"Style guide\"\n\"Style guide\" 1 3", "restore": `"Style guide" 2`,
		},
	}
}

func (s *session) documentCommand() *cobra.Command {
	n := documentNoun()
	cmd := group(n.name, n.short, s.addCommand(n), s.listCommand(n), s.editDocument(n), s.removeCommand(n),
		s.aboutAnd(n, n.verb("show", "DOCUMENT [VERSION]", "Print a document's markdown", "get", "view"), 0, 1, s.showDocument),
		s.about(n, n.verb("versions", "DOCUMENT", "List a document's versions, newest first"), s.listVersions),
		s.aboutAnd(n, n.verb("diff", "DOCUMENT [FROM [TO]]", "Compare two versions, by default the last two"), 0, 2, s.compareVersions),
		s.aboutAnd(n, n.verb("restore", "DOCUMENT VERSION", "Save an earlier version as the next one"), 1, 1, s.restoreVersion))
	cmd.Aliases = []string{n.plural, "doc", "docs"}
	return cmd
}

func (s *session) editDocument(n noun) *cobra.Command {
	cmd := n.verb("edit", "DOCUMENT", "Save a new version of one document", "update", "set")
	flags := newForm(cmd, append(slices.Clone(n.fields),
		field{"base-version", "baseVersion", number(), "the version that you edited; refuse if someone has saved since"})...)
	return s.about(n, cmd, func(id string) error {
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		document, err := s.patch(n.path(id), body)
		if err != nil {
			return flags.explain(err)
		}
		s.printVersion(document)
		return nil
	})
}

func (s *session) printVersion(document record) {
	s.out.Result(document, fmt.Sprintf("%s is at version %v.", document.text("title"), document["version"]))
}

func documentPath(id string, version ...string) string {
	path := "/documents/" + id
	if len(version) > 0 {
		path += "/versions/" + url.PathEscape(version[0])
	}
	return path
}

func (s *session) showDocument(id string, version []string) error {
	document, err := client.Get[record](s.ctx, s.api, documentPath(id, version...))
	if err != nil {
		return err
	}
	s.out.Result(document, document.text("body"))
	return nil
}

func (s *session) listVersions(id string) error {
	versions, err := client.List[record](s.ctx, s.api, documentPath(id)+"/versions")
	if err != nil {
		return err
	}
	s.tabulate(versions, documentNoun().pick("version", "created", "author", "title"), "")
	return nil
}

func (s *session) compareVersions(id string, versions []string) error {
	query := url.Values{}
	for i, version := range versions {
		query.Set([]string{"from", "to"}[i], version)
	}
	c, err := client.Get[model.Comparison](s.ctx, s.api, documentPath(id)+"/diff?"+query.Encode())
	if err != nil {
		return err
	}
	s.out.Result(c, fmt.Sprintf("--- version %d\n+++ version %d\n%s", c.From, c.To, terminal.Visible(c.Patch)))
	return nil
}

func (s *session) restoreVersion(id string, version []string) error {
	document, err := client.Post[record](s.ctx, s.api, documentPath(id, version...)+"/restore", nil)
	if err != nil {
		return err
	}
	s.printVersion(document)
	return nil
}
