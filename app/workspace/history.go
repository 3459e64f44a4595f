package workspace

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Method says what a task's change becomes in the target's history.
type Method string

// The methods: one commit; a merge of the task's commits; or those commits in a line.
const (
	Squash      Method = "squash"
	MergeCommit Method = "merge"
	Rebase      Method = "rebase"
)

// History says how a draft is committed.
type History struct {
	Method Method
	// Change holds the task's commits.
	Change Span
	// Trailers end each commit's message.
	Trailers []string
	// Chosen says that the person wrote the draft's message, so the last commit has it whatever it had.
	Chosen bool
	// Unsigned leaves the commits unsigned whatever git's configuration says.
	Unsigned bool
}

// ErrSigning says that the person's git signs its commits, and could not do so.
var ErrSigning = errors.New("the commit could not be signed")

// Commit turns a draft into the commits that land, under the person's identity
// and signed if their git signs. They stay in the store until Land.
func (g Git) Commit(ctx context.Context, dir string, draft Merge, h History) (Merge, error) {
	r, err := g.open(ctx, dir)
	if err != nil || draft.Commit == draft.Onto {
		return draft, err
	}
	w, err := r.historyOf(draft, h)
	if err != nil {
		return draft, err
	}
	draft.Commit, err = w.write(draft.Onto, draft.Commit+"^{tree}")
	return draft, err
}

func (r repository) historyOf(draft Merge, h History) (w historyWriter, err error) {
	w = historyWriter{repository: r, History: h}
	if w.author, err = r.personsCommits(!h.Unsigned); err != nil {
		return w, err
	}
	w.message, err = r.messageOf(draft.Commit)
	return w, err
}

// personsCommits returns git as it commits for the person. Where git does not know who they are, it commits as Agentco.
func (r repository) personsCommits(maySign bool) (runner, error) {
	author := r.runner
	if r.asPerson().do("var", "GIT_AUTHOR_IDENT") == nil && r.asPerson().do("var", "GIT_COMMITTER_IDENT") == nil {
		author.identity = nil
	}
	signs, err := r.lookup("config", "--type=bool", "commit.gpgSign")
	author.signing = maySign && signs == "true"
	return author, err
}

type historyWriter struct {
	repository
	History
	author  runner
	message string
}

// A step is one commit of the new history.
type step struct {
	logEntry
	tree string
}

func (w historyWriter) write(onto, tree string) (string, error) {
	if w.Method != MergeCommit && w.Method != Rebase || w.Change.To == "" {
		return w.commit(step{logEntry{message: w.message}, tree}, onto)
	}
	if w.Method == Rebase || onto == "" {
		return w.writeLine(onto, tree)
	}
	start, files := onto, tree
	if anchored, err := w.contains(onto, w.Change.From); err != nil {
		return "", err
	} else if anchored {
		start, files = w.Change.From, w.Change.To+"^{tree}"
	}
	side, err := w.writeLine(start, files)
	if err != nil {
		return "", err
	}
	return w.commit(step{logEntry{message: w.message}, tree}, onto, side)
}

// writeLine makes the task's commits anew, one after the other, from start to a tree.
func (w historyWriter) writeLine(start, tree string) (string, error) {
	steps, err := w.replay(start)
	if err != nil {
		return "", err
	}
	if len(steps) == 0 {
		steps = []step{{}}
	}
	// The last one also has what a hook changed, and what the task's merges resolved.
	last := &steps[len(steps)-1]
	if last.tree = tree; len(steps) == 1 || last.committerEmail == ownAddress || w.Chosen && w.Method == Rebase {
		last.message = w.message
	}
	for _, s := range steps {
		if start, err = w.commit(s, start); err != nil {
			return "", err
		}
	}
	return start, nil
}

// replay applies the task's commits to start. It returns none if one of them conflicts there.
func (w historyWriter) replay(start string) (steps []step, err error) {
	entries, err := w.log(w.Change.To, w.Change.From)
	if err != nil {
		return nil, err
	}
	tree, err := w.treeOf(start)
	if err != nil {
		return nil, err
	}
	own, err := w.lines("rev-list", w.Change.To, "--not", w.Change.From, "--remotes", "--exclude=agentco*", "--branches", "--")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// Only a commit that was merged or picked from elsewhere keeps its author.
		if slices.Contains(own, entry.id) && entry.authorEmail == entry.committerEmail {
			entry.authorEmail = ""
		}
		next, conflicts, err := w.mergeTrees(entry.parent, tree, entry.id)
		switch {
		case err != nil || len(conflicts) > 0:
			return nil, err
		case next == tree:
		case len(steps) > 0 && entry.committerEmail == ownAddress && steps[len(steps)-1].committerEmail == ownAddress:
			// What several runs in a row left uncommitted is one step.
			steps[len(steps)-1] = step{entry, next}
		default:
			steps = append(steps, step{entry, next})
		}
		tree = next
	}
	return steps, nil
}

func (w historyWriter) commit(s step, parents ...string) (string, error) {
	author := w.author
	if s.authorDate != "" {
		author = author.with("GIT_AUTHOR_DATE=@" + s.authorDate)
	}
	if s.authorEmail != "" {
		author = author.with("GIT_AUTHOR_NAME="+s.authorName, "GIT_AUTHOR_EMAIL="+s.authorEmail)
	}
	id, err := author.commitTree(s.tree, WithTrailers(s.message, w.Trailers), parents...)
	if err != nil && author.signing {
		return "", fmt.Errorf("%w: %w", ErrSigning, err)
	}
	return id, err
}

var trailerLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+: `) })

// WithTrailers ends a message with trailers such as "Name: value", unless it has them already.
func WithTrailers(message string, trailers []string) string {
	message = strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n"))
	paragraphs := strings.Split(message, "\n\n")
	last := strings.Split(paragraphs[len(paragraphs)-1], "\n")
	separator := "\n"
	if len(paragraphs) == 1 || slices.ContainsFunc(last, func(line string) bool { return !trailerLine().MatchString(line) }) {
		separator = "\n\n"
	}
	for _, trailer := range trailers {
		if trailer = strings.Join(strings.Fields(trailer), " "); !strings.Contains(message+"\n", "\n"+trailer+"\n") {
			message, separator = message+separator+trailer, "\n"
		}
	}
	return message
}

// Sources returns the commits that a change's lines come from: all but the merges that only join what others made.
func (g Git) Sources(ctx context.Context, dir string, change Span) ([]string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	commits, err := r.commits(change.To, change.From)
	if err != nil {
		return nil, err
	}
	// Each id is followed by its files, which for a merge are only those that it took from no parent.
	printed, err := r.fed(strings.Join(commits, "\n")+"\n").lines("diff-tree", "--stdin", "-r", "--root", "-c", "--raw")
	var sources []string
	for i := 1; i < len(printed); i++ {
		if strings.HasPrefix(printed[i], ":") && !strings.HasPrefix(printed[i-1], ":") {
			sources = append(sources, printed[i-1])
		}
	}
	return sources, err
}

// OwnMessages returns those of the commits in a change that Agentco did not make.
func (g Git) OwnMessages(ctx context.Context, dir string, change Span) (messages []string, err error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	entries, err := r.log(change.To, change.From)
	for _, entry := range entries {
		if entry.committerEmail != ownAddress {
			messages = append(messages, entry.message)
		}
	}
	return messages, err
}

// OwnMessage returns the message of a change that is a single commit of the agent's, or "".
func (g Git) OwnMessage(ctx context.Context, dir string, change Span) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	entries, err := r.log(change.To, change.From)
	if len(entries) != 1 || entries[0].committerEmail == ownAddress || strings.Contains(entries[0].message, TaskTrailer) {
		return "", err
	}
	return entries[0].message, err
}

// The trailers that name a commit's agent and task.
const (
	AgentTrailer = "Agentco-Agent: "
	TaskTrailer  = "Agentco-Task: "
)

// Message returns a commit's message.
func (g Git) Message(ctx context.Context, dir, commit string) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	return r.messageOf(commit)
}
