package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func attachmentNoun() noun {
	return noun{
		name: "attachment", plural: "attachments", short: "Files on a task, of which each of its runs gets a copy",
		owner: "task", title: "name",
		fields:  []field{{name: "name", key: "name"}, {name: "bytes", key: "size"}, {name: "author", key: "authorName"}},
		columns: []string{"created", "author", "bytes", "name"},
		examples: map[string]string{
			"add": "ACME-1 mockup.png crash.log\nACME-1 - --name test.log < output", "list": "ACME-1",
			"get": "ACME-1 mockup.png\nACME-1 crash.log -o - | tail", "remove": "ACME-1 crash.log",
		},
	}
}

func (s *session) attachmentCommand() *cobra.Command {
	n := attachmentNoun()
	get := n.verb("get", "TASK NAME", "Save one attachment as a file", "download")
	to := get.Flags().StringP("output", "o", "", "the `file` to write, or \"-\" for standard output (default a new one of its name, here)")
	cmd := group(n.name, n.short, s.attachCommand(n), s.listCommand(n),
		s.aboutAttachment(n, get, func(found record) error { return s.download(found, *to) }),
		s.aboutAttachment(n, n.verb("remove", "TASK NAME", "Remove one attachment", "rm", "delete"), func(found record) error { return s.remove(n, found.text("id"), n.label(found)) }))
	cmd.Aliases = []string{n.plural}
	return cmd
}

func (s *session) attachCommand(n noun) *cobra.Command {
	cmd := n.verb("add", "TASK FILE...", `Attach files to a task; "-" is standard input`, "create", "new")
	name := cmd.Flags().String("name", "", "what to call it (default the file's name)")
	cmd.Args = takes(2, -1)
	cmd.RunE = s.online(func(args []string) error {
		if *name == "" && slices.Contains(args, "-") {
			return usagef("Standard input has no name. Give it one with --name.")
		}
		path, err := s.listPath(n, args[0])
		if err != nil {
			return err
		}
		for _, file := range args[1:] {
			name := cmp.Or(*name, filepath.Base(file))
			content, err := readFile(file, model.MaxAttachmentBytes)
			if err != nil {
				return err
			}
			if err := model.CheckAttachmentSize(name, int64(len(content))); err != nil {
				return err
			}
			added, err := client.Upload[record](s.ctx, s.api, path+"?name="+url.QueryEscape(name), content)
			if err != nil {
				return err
			}
			s.confirm("Added", n, added)
		}
		return nil
	})
	return cmd
}

func (s *session) aboutAttachment(n noun, cmd *cobra.Command, run func(found record) error) *cobra.Command {
	cmd.Args = takes(2, 2)
	cmd.RunE = s.online(func(args []string) error {
		all, err := s.filtered(n, nil, args)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(all, func(r record) bool { return r.text("name") == args[1] || r.text("id") == args[1] })
		if at < 0 {
			return model.Errorf(model.NotFound, `%s has no attachment %q. "agentco attachment list %[1]s" shows those it has.`, args[0], args[1])
		}
		return run(all[at])
	})
	return cmd
}

func (s *session) download(attachment record, to string) error {
	content, err := client.Download(s.ctx, s.api, "/attachments/"+attachment.text("id")+"/content")
	if err != nil {
		return err
	}
	if to == "-" {
		_, err = s.out.Out.Write(content)
		return err
	}
	if to == "" {
		// An agent may have chosen the name, so it replaces nothing.
		to = attachment.text("name")
		if _, err := os.Lstat(to); err == nil {
			return model.Errorf(model.Conflict, "There is a file %s here already. Say where to write with --output.", to)
		}
	}
	if err := os.WriteFile(to, content, 0o666); err != nil {
		return model.Errorf(model.Invalid, "The attachment was not saved: %v.", err)
	}
	attachment["path"] = to
	s.out.Result(attachment, fmt.Sprintf("Saved %s.", to))
	return nil
}
