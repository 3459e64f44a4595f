package cli

import (
	"os"
	"path/filepath"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
)

const repoURLKey = "repoUrl"

// isRepositoryURL reports whether text is scheme://… or user@host:…, and no folder here.
func isRepositoryURL(text string) bool {
	_, err := os.Stat(text)
	return err != nil && pack.IsURL(text)
}

// repository is a URL, or a path, which the app could not find from its own folder.
func repository() kind {
	return simple("url", func(text string) (any, error) {
		if _, err := os.Stat(text); err == nil {
			return filepath.Abs(text)
		}
		return text, nil
	})
}

// addWorkspace may take long, since the app clones a repository before it answers.
func (s *session) addWorkspace(path string, body record) (record, error) {
	if body.text(repoURLKey) != "" {
		defer s.out.Progress("Cloning the repository")()
	}
	return client.Post[record](s.ctx, s.api, path, body)
}

// aboutFolder says what the command line did not about a workspace's folder.
func aboutFolder(workspace record) string {
	switch {
	case workspace["git"] == false && workspace.text("isolation") == string(model.IsolationWorktree):
		return " Its folder is not in a git repository, so it works as shared."
	case workspace.text(repoURLKey) != "":
		return " Its folder is " + workspace.text("localPath") + "."
	}
	return ""
}

func (s *session) listWorktrees(id string) error {
	worktrees, err := client.List[record](s.ctx, s.api, "/workspaces/"+id+"/worktrees")
	if err != nil {
		return err
	}
	for _, worktree := range worktrees {
		if kept := worktree.text("kept"); kept != "" && !s.out.JSON {
			worktree["folder"] = worktree.text("folder") + "\nKept: " + kept
		}
	}
	s.tabulate(worktrees, []field{{"task", "taskKey", kind{}, ""}, {"branch", "branch", kind{}, ""}, {"folder", "folder", kind{}, ""}},
		s.label("workspace", id)+" has no worktrees.")
	return nil
}
