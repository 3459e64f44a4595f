package fakegithub

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
)

// Repository is a bare one, with what GitHub keeps beside it.
type Repository struct {
	server *Server
	name   string
	// Dir is where a test can reach it without the server, and URL where the app does.
	Dir, URL string

	writers          []string
	items            []*Item
	checks, statuses map[string][]object
	logs             map[string]string
}

// Item is an issue or a pull request.
type Item struct {
	Number       int
	Branch, Base string
	Draft        bool

	repo *Repository
	// from has the branch of a pull request.
	from                               *Repository
	id                                 int
	author, title, body                string
	closed                             bool
	lastHead, tried, mergeCommit       string
	labels                             []string
	reviews, onLines, comments, events []object
}

// AddRepository makes an empty one, such as acme/app, to which some logins can write.
func (s *Server) AddRepository(name string, writers ...string) *Repository {
	repo := &Repository{
		server: s, name: name, Dir: filepath.Join(s.dir, name+".git"), URL: s.address(name + ".git"), writers: writers,
		checks: map[string][]object{}, statuses: map[string][]object{}, logs: map[string]string{},
	}
	require.NoError(s.t, os.MkdirAll(repo.Dir, 0o700))
	repo.Git("init", "--bare", "-b", "main")
	defer repo.lock()()
	s.repos[name] = repo
	return repo
}

// Transfer gives it another owner. Its old address still leads to it.
func (repo *Repository) Transfer(name string) {
	defer repo.lock()()
	repo.name, repo.server.repos[name] = name, repo
}

func (repo *Repository) lock() (unlock func()) {
	repo.server.mu.Lock()
	return repo.server.mu.Unlock
}

func (repo *Repository) tryGit(args ...string) (string, error) {
	cmd := spawn.Command(repo.server.t.Context(), "git", append([]string{"-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"}, args...)...)
	cmd.Dir, cmd.Env = repo.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git runs git in it.
func (repo *Repository) Git(args ...string) string {
	repo.server.t.Helper()
	out, err := repo.tryGit(args...)
	require.NoError(repo.server.t, err, out)
	return out
}

// Tip returns where a branch is, or "".
func (repo *Repository) Tip(branch string) string {
	tip, err := repo.tryGit("rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	if err != nil {
		return ""
	}
	return tip
}

func (repo *Repository) add(author, title, body string) *Item {
	item := &Item{Number: len(repo.items) + 1, repo: repo, id: repo.server.newID(), author: author, title: title, body: body}
	repo.items = append(repo.items, item)
	return item
}

// OpenIssue adds one.
func (repo *Repository) OpenIssue(author, title, body string) *Item {
	defer repo.lock()()
	return repo.add(author, title, body)
}

// Pulls returns the pull requests, oldest first.
func (repo *Repository) Pulls() []*Item {
	defer repo.lock()()
	return slices.DeleteFunc(slices.Clone(repo.items), func(item *Item) bool { return item.from == nil })
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// SetCheck sets a job of GitHub Actions on a commit. With no conclusion it is running.
func (repo *Repository) SetCheck(commit, name, conclusion, log string) {
	defer repo.lock()()
	id := repo.server.newID()
	run := object{
		"id": id, "name": name, "head_sha": commit, "status": "in_progress", "conclusion": nil, "completed_at": nil, "app": object{"slug": "github-actions"},
		"html_url": repo.server.address(repo.name + "/runs/" + strconv.Itoa(id)), "output": object{"title": nil, "summary": nil, "text": nil},
	}
	if conclusion != "" {
		run["status"], run["conclusion"], run["completed_at"] = "completed", conclusion, now()
	}
	repo.checks[commit] = append(slices.DeleteFunc(repo.checks[commit], func(other object) bool { return other["name"] == name }), run)
	for line := range strings.Lines(log) {
		repo.logs[strconv.Itoa(id)] += "2026-01-02T03:04:05.0000006Z " + line
	}
}

// AddStatus adds that of another service to a commit.
func (repo *Repository) AddStatus(commit, name, state, description string) {
	defer repo.lock()()
	repo.statuses[commit] = append(repo.statuses[commit], object{"context": name, "state": state, "description": description, "target_url": nil, "updated_at": now()})
}

// URL is that of its page.
func (item *Item) URL() string {
	kind := map[bool]string{true: "/issues/", false: "/pull/"}[item.from == nil]
	return item.repo.server.address(item.repo.name + kind + strconv.Itoa(item.Number))
}

func (item *Item) label() string {
	owner, _, _ := strings.Cut(item.from.name, "/")
	return owner + ":" + item.Branch
}

// head follows the branch for as long as the pull request is open.
func (item *Item) head() string {
	if tip := item.from.Tip(item.Branch); !item.closed && tip != "" {
		item.lastHead = tip
	}
	return item.lastHead
}

// Head returns the last commit of a pull request.
func (item *Item) Head() string {
	defer item.repo.lock()()
	return item.head()
}

// Text returns its title and its body.
func (item *Item) Text() (title, body string) {
	defer item.repo.lock()()
	return item.title, item.body
}

// Edit replaces its body.
func (item *Item) Edit(body string) {
	defer item.repo.lock()()
	item.body = body
}

// Label puts a label on it.
func (item *Item) Label(by, label string) *Item {
	defer item.repo.lock()()
	item.labels = append(item.labels, label)
	item.events = append(item.events, object{"id": item.repo.server.newID(), "event": "labeled", "actor": user(by), "label": object{"name": label}})
	return item
}

// Comment adds one to its conversation.
func (item *Item) Comment(by, body string) *Item {
	defer item.repo.lock()()
	item.comments = append(item.comments, object{"id": item.repo.server.newID(), "user": user(by), "body": body})
	return item
}

// LineComment is a part of a review. Hunk is the diff up to Line.
type LineComment struct {
	Path, Hunk, Body string
	StartLine, Line  int
}

// Review adds one, with a state such as CHANGES_REQUESTED.
func (item *Item) Review(by, state, body string, comments ...LineComment) {
	defer item.repo.lock()()
	id := item.repo.server.newID()
	item.reviews = append(item.reviews, object{"id": id, "user": user(by), "state": state, "body": body, "commit_id": item.head()})
	for _, c := range comments {
		comment := object{
			"id": item.repo.server.newID(), "pull_request_review_id": id, "user": user(by), "body": c.Body, "path": c.Path, "diff_hunk": c.Hunk,
			"side": "RIGHT", "line": c.Line, "original_line": c.Line, "original_start_line": nil,
		}
		if c.StartLine > 0 {
			comment["original_start_line"] = c.StartLine
		}
		item.onLines = append(item.onLines, comment)
	}
}

func (item *Item) mergedTree() (tree string, clean bool) {
	_, _ = item.repo.tryGit("fetch", "--quiet", item.from.Dir, "+refs/heads/"+item.Branch+":refs/pull/"+strconv.Itoa(item.Number)+"/head")
	tree, err := item.repo.tryGit("merge-tree", "--write-tree", "refs/heads/"+item.Base, item.head())
	return tree, err == nil
}

// Merge squashes a pull request into its base, and deletes its branch. It returns the commit.
func (item *Item) Merge() string {
	defer item.repo.lock()()
	tree, clean := item.mergedTree()
	require.True(item.repo.server.t, clean, tree)
	item.mergeCommit = item.repo.Git("commit-tree", tree, "-p", "refs/heads/"+item.Base, "-m", item.title+" (#"+strconv.Itoa(item.Number)+")")
	item.repo.Git("update-ref", "refs/heads/"+item.Base, item.mergeCommit)
	item.closed = true
	item.from.Git("update-ref", "-d", "refs/heads/"+item.Branch)
	return item.mergeCommit
}

// Close closes it without a merge.
func (item *Item) Close() {
	defer item.repo.lock()()
	if item.from != nil {
		item.head()
	}
	item.closed = true
}

// Retarget gives a pull request another base.
func (item *Item) Retarget(base string) {
	defer item.repo.lock()()
	item.Base = base
}
