package codex

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// profile is the name of a run's own permission profile.
const profile = "agentco"

// workspaceRoots stands, in a permission profile, for the folders that a thread works in.
const workspaceRoots = ":workspace_roots"

var restrictions = project.Restrictions{
	Lists: []string{"shell_environment_policy.exclude", "shell_environment_policy.include_only", "project_doc_fallback_filenames"},
	Switches: map[string]any{
		"web_search":                       "disabled",
		"allow_login_shell":                false,
		"shell_environment_policy.inherit": "core",

		"shell_environment_policy.ignore_default_excludes": false,
	},
}

// threadConfig is how a run's thread is configured.
//
// Codex takes a project's .codex whole or not at all, and without it skips
// AGENTS.md too. It looks for .codex where a thread is opened, and for AGENTS.md
// where a turn works. So below Auto the thread is opened in a folder that stands
// in for the project, and has only what restricts.
type threadConfig struct {
	autonomy connectors.Autonomy
	// confined turns Codex's own sandbox off. Agentco's then hides the denied paths.
	confined bool
	// folder is where the thread is opened.
	folder string
	// trust says for each folder whether Codex may load its .codex.
	trust map[string]bool
	// denied has the paths that no command may read, in the form of a permission profile.
	denied project.Settings
	// readOnly is set if the project lets no command write unasked.
	readOnly bool
}

func configure(req connectors.Request) (threadConfig, error) {
	user, err := readConfig(filepath.Join(home(req.Program), "config.toml"))
	if err != nil {
		return threadConfig{}, err
	}
	s := threadConfig{autonomy: req.Autonomy, confined: req.Confined, folder: req.Dir, trust: map[string]bool{}, denied: project.Settings{}}
	folders := project.Folders(req.Dir)
	if req.Autonomy == connectors.Auto {
		// Codex would trust a new folder by itself, and write that into the person's settings.
		trusted := !distrusts(user, append(folders, req.Origin))
		for _, folder := range folders {
			s.trust[folder] = trusted
		}
		return s, nil
	}

	s.folder = filepath.Join(req.ScratchDir, "project")
	s.trust[s.folder] = true
	kept, configs := project.Settings{}, []project.Settings{user}
	var rules strings.Builder
	for _, folder := range project.FoldersOf(req.Origin, req.Dir) {
		s.trust[folder] = false
		config, err := readConfig(filepath.Join(folder, ".codex", "config.toml"))
		if err != nil {
			return s, err
		}
		restrictions.Copy(kept, config)
		if text, ok := config["developer_instructions"].(string); ok {
			kept["developer_instructions"] = text
		}
		s.readOnly = s.readOnly || config["sandbox_mode"] == "read-only" || config["default_permissions"] == ":read-only"
		configs = append(configs, config)
		if err := copyRestrictingRules(&rules, filepath.Join(folder, ".codex", "rules")); err != nil {
			return s, err
		}
	}
	s.denied = deniedPaths(configs, req.Dir)
	if req.Autonomy == connectors.ReadOnly && len(ruleFiles(filepath.Join(home(req.Program), "rules"))) > 0 {
		// The person's rules can let a command out of the sandbox, unless the sandbox denies some path. So a
		// harmless one is denied.
		s.denied[filepath.Join(s.folder, ".codex", "rules")] = "deny"
	}
	return s, writeProject(req, kept, rules.String())
}

func writeProject(req connectors.Request, config project.Settings, rules string) error {
	text, err := toml.Marshal(config)
	if err != nil {
		return err
	}
	if _, err := req.WriteScratch("project/.codex/config.toml", string(text)); err != nil {
		return err
	}
	if _, err := req.WriteScratch("project/.codex/rules/project.rules", rules); err != nil {
		return err
	}
	// Without a .git here, Codex would take a repository that contains the data folder for the project.
	_, err = req.WriteScratch("project/.git/HEAD", "ref: refs/heads/main\n")
	return err
}

func readConfig(path string) (project.Settings, error) {
	text, err := project.Read(path)
	if err != nil {
		return nil, err
	}
	config := map[string]any{}
	if err := toml.Unmarshal(text, &config); err != nil {
		return nil, project.Unreadable(path, err)
	}
	return config, nil
}

func table(value any) project.Settings {
	fields, _ := value.(map[string]any)
	return fields
}

func distrusts(user project.Settings, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return table(table(user["projects"])[folder])["trust_level"] == "untrusted"
	})
}

// deniedPaths returns what the permission profile that the settings select denies, with those that it extends.
func deniedPaths(configs []project.Settings, workspace string) project.Settings {
	var selected []string
	for _, config := range configs {
		if name, ok := config["default_permissions"].(string); ok {
			selected = append(selected, name)
		}
	}
	denied := project.Settings{}
	for i := 0; i < len(selected); i++ {
		for _, config := range configs {
			permissions := table(table(config["permissions"])[selected[i]])
			copyDenied(denied, table(permissions["filesystem"]))
			if parent, ok := permissions["extends"].(string); ok && !slices.Contains(selected, parent) {
				selected = append(selected, parent)
			}
		}
	}
	// The workspace's roots include the folder that stands in for it. Codex would make and
	// remove a placeholder there for each path, and two of its sandboxes then get in each other's way.
	if below, ok := denied[workspaceRoots]; ok {
		delete(denied, workspaceRoots)
		copyDenied(denied, project.Settings{workspace: below})
	}
	return denied
}

// copyDenied copies entries that map a path to its access, or a folder to more such entries.
func copyDenied(denied, entries project.Settings) {
	for path, access := range entries {
		if access == "deny" || access == "none" {
			denied[path] = "deny"
			continue
		}
		below := project.Settings{}
		maps.Copy(below, table(denied[path]))
		copyDenied(below, table(access))
		if len(below) > 0 && denied[path] != "deny" {
			denied[path] = map[string]any(below)
		}
	}
}

func (s threadConfig) trustFlag() string {
	var entries []string
	for _, folder := range slices.Sorted(maps.Keys(s.trust)) {
		level := "untrusted"
		if s.trust[folder] {
			level = "trusted"
		}
		entries = append(entries, fmt.Sprintf("%q={trust_level='%s'}", folder, level))
	}
	return "--config=projects={" + strings.Join(entries, ",") + "}"
}

func (s threadConfig) threadParams() object {
	// The person's settings might otherwise have a model decide the approvals.
	params := object{"cwd": s.folder, "approvalPolicy": "never", "approvalsReviewer": "user"}
	if s.autonomy == connectors.Auto || s.confined {
		params["sandbox"] = "danger-full-access"
		return params
	}
	sandbox, base := "read-only", ":read-only"
	if s.autonomy == connectors.Ask {
		params["approvalPolicy"] = "on-request"
		if !s.readOnly {
			sandbox, base = "workspace-write", ":workspace"
		}
	}
	if len(s.denied) == 0 {
		params["sandbox"] = sandbox
		return params
	}
	params["config"] = object{"default_permissions": profile, "permissions." + profile: object{"extends": base, "filesystem": s.denied}}
	return params
}
