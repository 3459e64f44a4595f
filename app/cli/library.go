package cli

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) libraryCommands() []*cobra.Command {
	commands := []*cobra.Command{s.documentCommand(), s.attachmentCommand(), s.skillCommand(), s.noteCommand(), s.digestCommand(), s.searchCommand()}
	for _, cmd := range commands {
		s.addCompanyFlag(cmd)
	}
	return commands
}

func (s *session) digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "digest [DATE]", Short: "Show what happened on one day, by default today", Args: takes(0, 1),
		Example: "  agentco digest\n  agentco digest yesterday\n  agentco digest 2027-03-31\n  agentco digest --list",
	}
	list := cmd.Flags().Bool("list", false, "list the past days that have a digest")
	cmd.RunE = s.online(func(args []string) error {
		company, err := s.company()
		if err != nil {
			return err
		}
		path := "/companies/" + company + "/digests"
		if *list {
			days, err := client.List[record](s.ctx, s.api, path)
			if err != nil {
				return err
			}
			s.tabulate(days, []field{{name: "date", key: "date"}, {name: "headline", key: "headline"}}, "No past day has a digest yet.")
			return nil
		}
		digest, err := client.Get[model.Digest](s.ctx, s.api, path+"/"+url.PathEscape(append(args, model.Today)[0]))
		if err != nil {
			return err
		}
		s.out.Result(digest, "# "+digest.Date+"\n\n"+digest.Body)
		return nil
	})
	return cmd
}

func (s *session) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search WORD...", Short: "Search tasks, comments, handoffs, documents, messages, attachments, skills and digests", Args: takes(1, -1),
		Example: "  agentco search parser\n  agentco search release notes --limit 50",
	}
	limit := cmd.Flags().Int("limit", 10, "the most matches of each kind")
	cmd.RunE = s.online(func(args []string) error {
		company, err := s.company()
		if err != nil {
			return err
		}
		query := url.Values{"q": {strings.Join(args, " ")}, "limit": {strconv.Itoa(*limit)}}
		found, err := client.Get[model.List[model.Match]](s.ctx, s.api, "/companies/"+company+"/search?"+query.Encode())
		if err != nil {
			return err
		}
		if len(found.Items) == 0 && !s.out.JSON {
			s.out.Remark("Nothing matches %q.", query.Get("q"))
			return nil
		}
		rows := [][]string{{"KIND", "WHERE", "TEXT"}}
		for _, match := range found.Items {
			rows = append(rows, []string{match.Kind, strings.TrimSpace(match.TaskKey + " " + match.Title), terminal.Line(strings.Join(match.Excerpt, ""), 160)})
		}
		s.out.Result(found, terminal.Table(rows))
		return nil
	})
	return cmd
}
