package fakegithub

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// api has the routes. They run with the server's lock held.
func (s *Server) api() http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, handle func(*Repository, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(method+" /repos/{owner}/{repo}"+path, func(w http.ResponseWriter, r *http.Request) {
			name := r.PathValue("owner") + "/" + r.PathValue("repo")
			switch repo := s.repos[name]; {
			case repo == nil:
				Refuse(w, http.StatusNotFound, "Not Found")
			case repo.name != name:
				http.Redirect(w, r, strings.Replace(r.RequestURI, name, repo.name, 1), http.StatusTemporaryRedirect)
			default:
				handle(repo, w, r)
			}
		})
	}
	itemRoute := func(method, path string, handle func(*Item, http.ResponseWriter, *http.Request)) {
		route(method, path, func(repo *Repository, w http.ResponseWriter, r *http.Request) {
			if number, _ := strconv.Atoi(r.PathValue("number")); number >= 1 && number <= len(repo.items) {
				handle(repo.items[number-1], w, r)
			} else {
				Refuse(w, http.StatusNotFound, "Not Found")
			}
		})
	}
	listRoute := func(path string, of func(*Item) []object) {
		itemRoute("GET", path, func(item *Item, w http.ResponseWriter, r *http.Request) {
			reply(w, r, http.StatusOK, pageOf(w, r, of(item)))
		})
	}
	route("GET", "", func(repo *Repository, w http.ResponseWriter, r *http.Request) {
		reply(w, r, http.StatusOK, object{"full_name": repo.name, "default_branch": "main"})
	})
	route("GET", "/collaborators/{login}/permission", (*Repository).servePermission)
	route("GET", "/pulls", (*Repository).listPulls)
	route("POST", "/pulls", (*Repository).openPull)
	itemRoute("GET", "/pulls/{number}", (*Item).servePull)
	itemRoute("PATCH", "/pulls/{number}", (*Item).editPull)
	listRoute("/pulls/{number}/reviews", func(item *Item) []object { return item.reviews })
	listRoute("/pulls/{number}/comments", func(item *Item) []object { return item.onLines })
	listRoute("/issues/{number}/comments", func(item *Item) []object { return item.comments })
	listRoute("/issues/{number}/events", func(item *Item) []object { return item.events })
	route("GET", "/issues", (*Repository).listIssues)
	itemRoute("GET", "/issues/{number}", func(item *Item, w http.ResponseWriter, r *http.Request) { reply(w, r, http.StatusOK, item.asIssue()) })
	route("GET", "/commits/{ref}/check-runs", func(repo *Repository, w http.ResponseWriter, r *http.Request) {
		runs := repo.checks[r.PathValue("ref")]
		reply(w, r, http.StatusOK, object{"total_count": len(runs), "check_runs": pageOf(w, r, runs)})
	})
	route("GET", "/commits/{ref}/status", func(repo *Repository, w http.ResponseWriter, r *http.Request) {
		statuses := repo.statuses[r.PathValue("ref")]
		reply(w, r, http.StatusOK, object{"total_count": len(statuses), "statuses": pageOf(w, r, statuses)})
	})
	route("GET", "/actions/jobs/{id}/logs", func(repo *Repository, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.address("logs/"+repo.name+"?job="+r.PathValue("id")), http.StatusFound)
	})
	return mux
}

func (s *Server) serveLog(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, s.repos[strings.TrimPrefix(r.URL.Path, "/logs/")].logs[r.URL.Query().Get("job")])
}

func (repo *Repository) servePermission(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(repo.writers, Person) {
		Refuse(w, http.StatusForbidden, "Must have push access to view collaborator permission.")
		return
	}
	permission := "read"
	if slices.Contains(repo.writers, r.PathValue("login")) {
		permission = "write"
	}
	reply(w, r, http.StatusOK, object{"permission": permission, "role_name": permission, "user": user(r.PathValue("login"))})
}

func (repo *Repository) listPulls(w http.ResponseWriter, r *http.Request) {
	var found []object
	for _, item := range slices.Backward(repo.items) {
		if item.from != nil && item.label() == r.URL.Query().Get("head") && (!item.closed || r.URL.Query().Get("state") == "all") {
			found = append(found, item.asPull())
		}
	}
	reply(w, r, http.StatusOK, pageOf(w, r, found))
}

func (repo *Repository) openPull(w http.ResponseWriter, r *http.Request) {
	var wanted struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil {
		Refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	owner, branch, _ := strings.Cut(wanted.Head, ":")
	_, name, _ := strings.Cut(repo.name, "/")
	from := repo.server.repos[owner+"/"+name]
	invalid := func(detail object) { Refuse(w, http.StatusUnprocessableEntity, "Validation Failed", detail) }
	switch {
	case from == nil || from.Tip(branch) == "":
		invalid(object{"resource": "PullRequest", "field": "head", "code": "invalid"})
	case repo.Tip(wanted.Base) == "":
		invalid(object{"resource": "PullRequest", "field": "base", "code": "invalid"})
	case slices.ContainsFunc(repo.items, func(item *Item) bool { return item.from != nil && item.label() == wanted.Head && !item.closed }):
		invalid(object{"resource": "PullRequest", "code": "custom", "message": "A pull request already exists for " + wanted.Head + "."})
	default:
		item := repo.add(Person, wanted.Title, wanted.Body)
		item.from, item.Branch, item.Base, item.Draft = from, branch, wanted.Base, wanted.Draft
		reply(w, r, http.StatusCreated, item.asPull())
	}
}

func (item *Item) servePull(w http.ResponseWriter, r *http.Request) {
	pull := item.asPull()
	// The first request after a push only starts the trial merge.
	trial := fmt.Sprint(pull["head"], pull["base"])
	if pull["mergeable"] = nil; item.tried == trial && !item.closed {
		_, pull["mergeable"] = item.mergedTree()
	}
	item.tried = trial
	reply(w, r, http.StatusOK, pull)
}

func (item *Item) editPull(w http.ResponseWriter, r *http.Request) {
	var wanted struct{ Title, Body string }
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil {
		Refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	item.title, item.body = wanted.Title, wanted.Body
	reply(w, r, http.StatusOK, item.asPull())
}

func (repo *Repository) listIssues(w http.ResponseWriter, r *http.Request) {
	var found []object
	for _, item := range repo.items {
		if !item.closed && slices.Contains(item.labels, r.URL.Query().Get("labels")) {
			found = append(found, item.asIssue())
		}
	}
	reply(w, r, http.StatusOK, pageOf(w, r, found))
}

func user(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func (item *Item) asIssue() object {
	issue := object{"id": item.id, "number": item.Number, "html_url": item.URL(), "title": item.title, "body": nil, "user": user(item.author), "state": "open"}
	if item.body != "" {
		issue["body"] = item.body
	}
	if item.closed {
		issue["state"] = "closed"
	}
	if item.from != nil {
		issue["pull_request"] = object{"html_url": item.URL()}
	}
	return issue
}

func (item *Item) asPull() object {
	pull := item.asIssue()
	delete(pull, "pull_request")
	pull["draft"], pull["merged_at"], pull["merge_commit_sha"] = item.Draft, nil, nil
	pull["head"] = object{"label": item.label(), "ref": item.Branch, "sha": item.head()}
	pull["base"] = object{"ref": item.Base, "sha": item.repo.Tip(item.Base)}
	if item.mergeCommit != "" {
		pull["merged_at"], pull["merge_commit_sha"] = now(), item.mergeCommit
	}
	return pull
}
