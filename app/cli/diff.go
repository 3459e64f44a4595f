package cli

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// mostPatches bounds the wait, since each patch is a request of its own.
const mostPatches = 100

// changedFile has no patch where it is only listed.
type changedFile struct {
	workspace.FileChange
	*folders.Patch
}

func (s *session) diffCommand(n noun) *cobra.Command {
	cmd := n.verb("diff", "TASK [PATH]", "Print what a task's work changes: all of it, or one file or folder")
	cmd.Example = "  agentco task diff ACME-1 --stat\n  agentco task diff ACME-1 src/parse.go"
	stat := cmd.Flags().Bool("stat", false, "print only the list of files")
	sinceReview := cmd.Flags().Bool("since-review", false, "print only what has changed since you last sent it back")
	return s.aboutAnd(n, cmd, 0, 1, func(id string, more []string) error {
		query := ""
		if *sinceReview {
			query = "since=review"
		}
		diff, err := client.Get[folders.Diff](s.ctx, s.api, n.path(id)+"/diff?"+query)
		if err != nil {
			return err
		}
		if only := path.Clean(filepath.ToSlash(strings.Join(more, ""))); only != "." {
			diff, err = s.narrow(id, query, diff, only)
			if err != nil {
				return err
			}
		}
		s.printDiffSummary(id, diff, *sinceReview)
		files := make([]changedFile, len(diff.Files))
		for i, file := range diff.Files {
			files[i].FileChange = file
			if *stat || i >= mostPatches {
				continue
			}
			patch, err := s.patchOf(id, query, file.Path)
			if err != nil {
				return err
			}
			s.out.Text(patchText(file, patch))
			if s.out.JSON {
				files[i].Patch = &patch
			}
		}
		if !*stat && diff.FileCount > mostPatches {
			s.out.Remark("Only the first %d files are shown in full. Name a file or a folder to see another.", mostPatches)
		}
		s.warnOfSecrets(diff.Secrets)
		s.printNotes(diff.Notes)
		s.out.Data(record{"notes": diff.Notes, "commitMessage": diff.CommitMessage, "secrets": diff.Secrets, "files": files, "fileCount": diff.FileCount, "added": diff.Added, "deleted": diff.Deleted})
		return nil
	})
}

func (s *session) printDiffSummary(taskID string, diff folders.Diff, sinceReview bool) {
	switch {
	case diff.FileCount == 0 && sinceReview && diff.Reviewed:
		s.out.Remark("Nothing of %s has changed since your last review.", s.label("task", taskID))
	case diff.FileCount == 0:
		s.out.Remark("%s changes no file.", s.label("task", taskID))
	default:
		if sinceReview && !diff.Reviewed {
			s.out.Remark("You have not reviewed %s yet, so this is all that it changes.", s.label("task", taskID))
		}
		s.out.Text(fmt.Sprintf("%s%s, +%d -%d", fileList(diff.Files, diff.FileCount), count(diff.FileCount, "file"), diff.Added, diff.Deleted))
	}
}

func (s *session) patchOf(taskID, query, file string) (folders.Patch, error) {
	return client.Get[folders.Patch](s.ctx, s.api, "/tasks/"+taskID+"/patch?path="+url.QueryEscape(file)+"&"+query)
}

// narrow returns the part of a diff that is one file, or in one folder.
func (s *session) narrow(taskID, query string, diff folders.Diff, only string) (folders.Diff, error) {
	cut := diff.FileCount > len(diff.Files)
	part := folders.Diff{Reviewed: diff.Reviewed, Notes: diff.Notes, CommitMessage: diff.CommitMessage, Secrets: diff.Secrets, Files: slices.DeleteFunc(diff.Files, func(file workspace.FileChange) bool { return !strings.HasPrefix(file.Path+"/", only+"/") })}
	if cut && (len(part.Files) != 1 || part.Files[0].Path != only) {
		patch, err := s.patchOf(taskID, query, only)
		if err != nil {
			return part, err
		}
		if len(part.Files) == 0 && patch != (folders.Patch{}) {
			added, deleted := strings.Count(patch.Patch, "\n+"), strings.Count(patch.Patch, "\n-")
			part.Files = []workspace.FileChange{{Path: only, Status: "changed", Added: added, Deleted: deleted}}
		} else {
			s.out.Remark("Only the first %d files of the diff are searched for a folder or a binary file.", folders.MaxDiffFiles)
		}
	}
	part.FileCount = len(part.Files)
	if part.FileCount == 0 {
		return part, model.Errorf(model.NotFound, `The diff has no %q. "agentco task diff %s --stat" lists its paths.`, only, s.label("task", taskID))
	}
	for _, file := range part.Files {
		part.Added, part.Deleted = part.Added+file.Added, part.Deleted+file.Deleted
	}
	return part, nil
}

// fileName is a path on one line, with nothing of it hidden.
func fileName(name string) string { return strings.ReplaceAll(terminal.Visible(name), "\n", "␊") }

func changeName(file workspace.FileChange) string {
	if file.From != "" {
		return fileName(file.From) + " → " + fileName(file.Path)
	}
	return fileName(file.Path)
}

// fileList has a line for each file, and says how many of the total are left out.
func fileList(files []workspace.FileChange, total int) string {
	var rows [][]string
	for _, file := range files {
		size := fmt.Sprintf("+%d -%d", file.Added, file.Deleted)
		if file.Binary {
			size = "binary"
		}
		rows = append(rows, []string{file.Status, size, changeName(file)})
	}
	if more := total - len(files); more > 0 {
		return fmt.Sprintf("%s… and %d more\n", terminal.Table(rows), more)
	}
	return terminal.Table(rows)
}

func patchText(file workspace.FileChange, patch folders.Patch) string {
	body := terminal.Visible(patch.Patch)
	switch {
	case file.Binary:
		body = "A binary file, which is not shown."
	case patch.TooLarge:
		body = fmt.Sprintf("This change is too large to show: over %d KB.", folders.MaxPatch>>10)
	case body == "":
		body = "No line changes."
	}
	return fmt.Sprintf("\n=== %s (%s)\n%s", changeName(file), file.Status, body)
}
