package cli

import (
	"cmp"
	"slices"
)

// noun describes one kind of record, from which its commands are made.
type noun struct {
	name, plural, short string
	// owner is the noun whose records have these: company, task, or none.
	owner string
	// title is the key of what people call a record.
	title string
	// subject is the key that the arguments of add fill, and what help calls them.
	subject, subjectUsage string
	fields                []field
	// fixed can be given only to add.
	fixed []field
	// columns and filters name the fields that list shows, and can narrow by.
	columns, filters []string
	// destroys says what history goes with a record. Removing it then takes --yes.
	destroys string
	// examples are by verb. A noun that has none for edit cannot be edited.
	examples map[string]string
}

func (n noun) path(id string) string { return "/" + n.plural + "/" + id }

func (n noun) label(r record) string { return cmp.Or(r.text("key"), r.text(n.title)) }

// all returns every field that a record can show.
func (n noun) all() []field {
	return slices.Concat(n.fields, n.fixed, []field{
		{"company", "companyId", link("company"), ""}, {"created", "createdAt", instant(), ""}, {"id", "id", kind{}, ""},
	})
}

func (n noun) pick(names ...string) (picked []field) {
	all := n.all()
	for _, name := range names {
		picked = append(picked, all[slices.IndexFunc(all, func(f field) bool { return f.name == name })])
	}
	return picked
}

// nouns are those that have all the usual verbs. It is a function, so that a worker, which is this binary too, builds none of it.
func nouns() []noun {
	return []noun{companyNoun(), goalNoun(), projectNoun(), agentNoun(), workspaceNoun(), connectorNoun(), taskNoun(), commentNoun(), channelNoun(), teamNoun(), tokenNoun()}
}

func allNouns() []noun {
	return append(nouns(), routineNoun(), documentNoun(), skillNoun(), webhookNoun())
}

func nounNamed(name string) noun {
	all := allNouns()
	return all[slices.IndexFunc(all, func(n noun) bool { return n.name == name })]
}

const fromStdin = `; "-" reads standard input`

func nameField() field { return field{"name", "name", word("text"), "what to call it"} }
func titleField() field {
	return field{"title", "title", word("text"), "one line that says what it is"}
}
func descriptionField() field {
	return field{"description", "description", prose(), "the details" + fromStdin}
}

func companyNoun() noun {
	return noun{
		name: "company", plural: "companies", short: "Companies, which own agents, tasks and all around them",
		title: "name", subject: "name", subjectUsage: "NAME",
		fields: []field{
			nameField(),
			{"prefix", "keyPrefix", kind{}, ""},
			{"status", "status", word("status"), "active, paused or archived; only an active company starts runs"},
			descriptionField(),
			{"mission", "mission", prose(), "what every agent is told the company is for" + fromStdin},
			{"auto-accept", "autoAccept", onOff(), "accept and merge work whose review passed, unasked"},
			{"auto-send-back", "autoSendBack", onOff(), "send work whose review failed back to its agent, unasked"},
			{"max-rounds", "maxRounds", number(), "how often in a row a task goes back unasked, after a failed review or merge (default 3)"},
			{"budget", "budgetMonthlyUsd", dollars(), "the dollars that all its agents may spend in a calendar month"},
			{"budget-tokens", "budgetMonthlyTokens", optional(quantity("tokens")), "the same in input and output tokens"},
		},
		columns:  []string{"name", "prefix", "status", "mission"},
		destroys: "all its agents, tasks, comments, runs and transcripts",
		examples: map[string]string{"add": `Acme --mission "Ship the parser"` + "\nAcme --template software-team --folder . --auto-accept --budget 50", "edit": "Acme --budget 100"},
	}
}

func goalNoun() noun {
	return noun{
		name: "goal", plural: "goals", short: "Goals, which projects work towards",
		owner: "company", title: "title", subject: "title", subjectUsage: "TITLE",
		fields: []field{
			titleField(),
			{"status", "status", word("status"), "planned, active, achieved or cancelled"},
			descriptionField(),
			{"parent", "parentId", link("goal"), "the goal that it is a part of"},
			{"owner", "ownerAgentId", link("agent"), "who answers for it"},
			{"planning-task", "taskId", link("task"), ""},
		},
		columns:  []string{"status", "owner", "parent", "planning-task", "title"},
		examples: map[string]string{"add": `"Release 1.0" --owner Ada`, "edit": `"Release 1.0" --status achieved`},
	}
}

func projectNoun() noun {
	return noun{
		name: "project", plural: "projects", short: "Projects, which give tasks a goal and a workspace",
		owner: "company", title: "name", subject: "name", subjectUsage: "NAME",
		fields: []field{
			nameField(),
			{"status", "status", word("status"), "planned, active, completed or cancelled"},
			descriptionField(),
			{"goal", "goalId", link("goal"), "what it works towards"},
			{"lead", "leadAgentId", link("agent"), "who leads it"},
			{"workspace", "workspaceId", link("workspace"), "where its tasks are worked on"},
			{"target-date", "targetDate", optional(word("day")), "when it is due, as YYYY-MM-DD"},
		},
		columns:  []string{"name", "status", "lead", "workspace", "target-date", "goal"},
		examples: map[string]string{"add": `Parser --goal "Release 1.0" --workspace .`, "edit": "Parser --target-date 2027-03-31"},
	}
}

func agentNoun() noun {
	return noun{
		name: "agent", plural: "agents", short: "Agents: an agent CLI, or a program of yours, with a role",
		owner: "company", title: "name", subject: "name", subjectUsage: "NAME",
		fields: []field{
			nameField(),
			{"status", "status", word("status"), "idle, paused (takes no new run) or terminated (also stops its run)"},
			{"working-on", "currentTaskId", link("task"), ""},
			{"role", "role", word("text"), "what it does, such as engineer"},
			{"title", "title", word("text"), "its job title"},
			{"reports-to", "reportsTo", link("agent"), "its manager"},
			{"capabilities", "capabilities", prose(), "what it is good at" + fromStdin},
			{"instructions", "instructions", prose(), "what it is told with every task" + fromStdin},
			{"connector", "connectorId", reference("connector"), "claude, codex, gemini, opencode, acp, process or one you added (default claude, or process with a command)"},
			{"command", commandKey, argv(), ""},
			{"model", "model", word("model"), "the model, if not the connector's"},
			{"effort", "effort", word("level"), "how hard that model thinks, such as low or high"},
			{"concurrency", "concurrency", number(), "how many tasks it works on at once, where they have worktrees (default 1)"},
			{"fallback-connector", "fallbackConnectorId", link("connector"), "takes its runs while its own connector cannot work, as in an outage"},
			{"fallback-model", "fallbackModel", word("model"), "the model there, if not that connector's"},
			{"budget", "budgetMonthlyUsd", dollars(), "the dollars that it may spend in a calendar month"},
			{"budget-tokens", "budgetMonthlyTokens", optional(quantity("tokens")), "the same in input and output tokens"},
			{"heartbeat", "heartbeatSeconds", optional(seconds()), "how often it is shown what is new for it, if anything is"},
			{"workspace", "workspaceId", link("workspace"), "where it works, unless a task or its project says otherwise"},
			{"autonomy", "autonomy", word("level"), autonomyHelp},
			{"auto-resume", "autoResume", onOff(), "resume an interrupted task unasked, at whatever step, at most three times in a row"},
			{"published", "published", onOff(), "let other programs call it over A2A"},
			{"time-limit", "timeLimitSeconds", seconds(), "the longest that a run may take (default 4h)"},
			{"idle-limit", "idleLimitSeconds", seconds(), "the longest that a run may be silent (default 30m)"},
			{"session-max-runs", "sessionMaxRuns", optional(number()), "start a fresh session after so many runs"},
			{"session-max-tokens", "sessionMaxTokens", optional(number()), "start a fresh session after so many tokens"},
			{"session-max-age-hours", "sessionMaxAgeHours", optional(number()), "start a fresh session after so many hours"},
		},
		columns: []string{"name", "status", "role", "connector", "autonomy", "workspace", "reports-to", "working-on"},
		examples: map[string]string{
			"add":  "Ada --connector codex --role engineer --workspace .\nGrace --connector acp -- gemini --acp\nTester --workspace . -- make test",
			"edit": "Ada --autonomy auto --reports-to \"\"\nTester -- make check\nTester --connector claude --",
		},
	}
}

// commandKey is the field of an agent that takes what follows "--".
const commandKey = "command"

const autonomyHelp = "read_only, ask (runs no command unasked), sandboxed (asks nothing, inside a sandbox; the default of a CLI) or auto (no limit)"

func workspaceNoun() noun {
	return noun{
		name: "workspace", plural: "workspaces", short: "Workspaces: the folders in which agents work",
		owner: "company", title: "name", subject: "localPath", subjectUsage: "FOLDER-or-URL",
		fields: []field{
			{"name", "name", word("text"), "what to call it (default the folder's name)"},
			{"path", "localPath", folder(), "an existing folder, or where to clone to (default in the data folder)"},
			{"primary", "isPrimary", onOff(), "take the company's tasks that have no other workspace"},
			{"git", "git", yesNo(), ""},
			{"isolation", "isolation", word("mode"), "shared (one run at a time, in the folder itself; the default) or worktree (a branch and worktree for each task)"},
			{"repo-url", repoURLKey, repository(), "the repository that the folder is a clone of; it is cloned if the folder is missing or empty"},
			{"repo-ref", "repoRef", word("ref"), "its branch or tag"},
			{"setup-command", "setupCommand", word("command"), "a shell command to run once in each new worktree, or in a shared folder"},
			{"setup-inputs", "setupInputs", several(word("pattern")), "all the files on which the set-up depends, separated by commas; it is skipped while they are unchanged"},
			{"usual-setup-inputs", "proposedSetupInputs", several(word("pattern")), ""},
			{"check-command", "checkCommand", word("command"), "a shell command that must pass before a task is merged or done"},
			{"preview-command", "previewCommand", word("command"), "a shell command that serves a task's work on the port $AGENTCO_PORT"},
			{"base-branch", "baseBranch", word("branch"), "the branch that tasks start from and go into (default the one that is checked out)"},
			{"merge-method", "mergeMethod", word("method"), "squash (one commit for a task; the default), merge or rebase"},
			{"delivery", "delivery", word("way"), "what accepting a task does: merge (here; the default) or pull_request"},
			{"draft-pull-requests", "draftPullRequests", onOff(), "open pull requests as drafts"},
			{"issue-label", "issueLabel", word("label"), "make a task of each open GitHub issue with this label"},
			{"issue-agent", "issueAgentId", link("agent"), "who gets those tasks (default the backlog)"},
			{"copy-files", "copyFiles", several(word("pattern")), "all the untracked files to copy into each worktree, separated by commas"},
			{"sandbox-hosts", "sandbox", part("hosts", several(word("host"))), "all the hosts that its sandbox may reach besides the usual ones, such as api.example.com,localhost:5432"},
			{"sandbox-read", "sandbox", part("read", several(sandboxPath())), "all the files and folders outside it that its sandbox may read"},
			{"sandbox-write", "sandbox", part("write", several(sandboxPath())), "all those that it may also write"},
			{"locked-by", "lockHolder", kind{}, ""},
		},
		columns: []string{"name", "primary", "isolation", "locked-by", "path"},
		examples: map[string]string{
			"add":  ". --primary\n../api --name Backend\ngit@example.com:acme/site.git --repo-ref main",
			"edit": `Backend --isolation worktree --setup-command "npm ci" --check-command "npm test" --copy-files .env` + "\nBackend --sandbox-hosts github.com,localhost:5432 --sandbox-read ~/datasets",
		},
	}
}

func connectorNoun() noun {
	return noun{
		name: "connector", plural: "connectors", short: "Connectors: how each agent CLI is run",
		title: "name", subject: "name", subjectUsage: "NAME --kind KIND",
		fields: []field{
			nameField(),
			{"status", "status", kind{}, ""},
			{"detail", "detail", sentence(), ""},
			{"version", "version", kind{}, ""},
			{"found-at", "path", kind{}, ""},
			{"command", "command", program(), "the CLI to run, if not the one on the login shell's PATH"},
			{"model", "model", word("model"), "the model of agents that name none"},
			{"env", "env", binding(), "bind a variable; NAME alone takes its value from this shell, and keeps it out of the history"},
			{"unset-env", "env", unbinding(), "remove a bound variable"},
			{"quota", "quota", quota(), ""},
			{"weekly-limit", "weeklyLimitPercent", percentOrNone(), "start nothing once this much of its subscription's week is used, or none"},
			{"variables", "envNames", several(kind{}), ""},
			{"notes", "notes", prose(), "notes of your own" + fromStdin},
		},
		fixed:   []field{{"kind", "kind", reference("connector"), "which CLI it runs: claude, codex, gemini, opencode, acp or process"}},
		columns: []string{"name", "kind", "status", "version", "detail"},
		examples: map[string]string{
			"add":  `"Work account" --kind claude --env CLAUDE_CONFIG_DIR="$HOME/.claude-work"`,
			"edit": "claude --env ANTHROPIC_API_KEY\ncodex --command ./node_modules/.bin/codex --unset-env OPENAI_API_KEY",
		},
	}
}

func taskNoun() noun {
	return noun{
		name: "task", plural: "tasks", short: "Tasks, which start by themselves once they have an assignee",
		owner: "company", title: "title", subject: "title", subjectUsage: "TITLE",
		fields: append([]field{
			{"key", "key", kind{}, ""},
			titleField(),
			{"status", "status", word("status"), "backlog, todo, in_review, blocked, done or cancelled"},
			{"reason", "blockedReason", sentence(), ""},
			{"stage", "stage", kind{}, ""},
			{"waiting", "waiting", sentence(), ""},
			{"setback", "setback", sentence(), ""},
			{"review", "reviewStatus", kind{}, ""},
			{"branch", "branch", kind{}, ""},
			{"target", "target", kind{}, ""},
			{"issue", "issueUrl", kind{}, ""},
			{"pull-request", "pullRequestUrl", kind{}, ""},
			{"merged", "mergeCommit", kind{}, ""},
			{"reverted", "revertCommit", kind{}, ""},
			descriptionField(),
			{"priority", "priority", word("level"), "urgent, high, medium or low"},
			{"assignee", "assigneeAgentId", link("agent"), "who works on it"},
			{"model", "model", word("model"), "the model, if not its assignee's"},
			{"effort", "effort", word("level"), "how hard that model thinks, such as low or high"},
			{"try-of", "tryOf", link("task"), ""},
			{"project", "projectId", link("project"), "the project that it belongs to"},
			{"parent", "parentId", link("task"), "the task that it is a subtask of"},
			{"blocked-by", "blockerIds", several(reference("task")), "all the tasks that must end first, separated by commas"},
			{"workspace", "workspaceId", link("workspace"), "where it is worked on (default its project's, its agent's, or the primary one)"},
			{"base-branch", "baseBranch", word("branch"), "the branch that it starts from and goes into (default its workspace's)"},
			{"needs-plan", "needsPlan", onOff(), "start none of its subtasks until you have approved its plan"},
			{"budget", "budgetUsd", dollars(), "the dollars that it and its subtasks may spend in all"},
			{"budget-tokens", "budgetTokens", optional(quantity("tokens")), "the same in input and output tokens"},
		}, reviewFields()...),
		columns:  []string{"key", "status", "review", "priority", "assignee", "title"},
		filters:  []string{"status", "assignee", "project", "parent"},
		destroys: "its comments, runs and transcripts",
		examples: map[string]string{
			"add": "\"Add a test for the parser\" --assignee Ada\nRelease --blocked-by ACME-1,ACME-2 --description - < notes.md\n" +
				`"Fix the parser" --reviewer Rex --criterion "Old files still load" --criterion-command "make test"`,
			"edit": "ACME-3 --priority urgent --blocked-by \"\"",
			"list": "--status todo,blocked --assignee Ada",
		},
	}
}

func commentNoun() noun {
	return noun{
		name: "comment", plural: "comments", short: "Comments on a task, which go to its live run or else to its next",
		owner: "task", subject: "body", subjectUsage: "TASK TEXT",
		fields: []field{
			{"task", "taskId", link("task"), ""},
			{"author", "authorName", kind{}, ""},
			{"body", "body", prose(), "the text" + fromStdin},
			{"path", "path", word("file"), "the file of the task's diff that it is about"},
			{"line", "line", lineNumber(), "the number of a line in that file"},
			{"end-line", "endLine", lineNumber(), "the last line, if it is about several"},
			{"quote", "quote", word("text"), "the text of those lines, by which the agent finds them"},
			{"now", "now", onOff(), "interrupt the agent's turn for it"},
			{"delivery", "delivery", kind{}, ""},
		},
		columns:  []string{"id", "created", "author", "delivery", "path", "line", "body"},
		destroys: "what it said",
		examples: map[string]string{"add": `ACME-1 "Keep the old flag working"` + "\n" + `ACME-1 "Off by one" --path src/parse.go --line 42` + "\n" +
			`ACME-1 "Stop, it should look like this" --now --image mockup.png`, "edit": `ID --body "Drop the old flag"` + "\nID --now"},
	}
}

func tokenNoun() noun {
	return noun{
		name: "token", plural: "tokens", short: "Tokens for programs that use the API",
		title: "name", subject: "name", subjectUsage: "NAME --scope SCOPE",
		fields:   []field{nameField(), {"scope", "scopes", several(word("scope")), "any of read, write, approve and admin, separated by commas"}},
		columns:  []string{"name", "scope", "created"},
		examples: map[string]string{"add": "Dashboard --scope read"},
	}
}
