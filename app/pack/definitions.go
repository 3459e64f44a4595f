package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// Definition is an agent that a repository defines for Claude Code.
type Definition struct {
	File        string   `json:"file"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Model       string   `json:"model" doc:"It is used only with Claude Code."`
	Tools       []string `json:"tools"`
	ReadOnly    bool     `json:"readOnly" doc:"None of its tools changes a file or runs a command."`
	Problem     string   `json:"problem,omitempty" doc:"Why it cannot be hired."`
	Notes       []string `json:"notes" doc:"What it names and would not get as a new agent on Claude Code, and why."`

	part model.Part[model.AgentFields]
	// wanted are the tools that it names and does not deny. ignored are its keys that give it more in Claude Code.
	wanted, ignored []string
}

// definitions reads the markdown files at or below a path, but for notes that have no front matter.
func (r *reader) definitions(below string) []Definition {
	found := []Definition{}
	for _, name := range r.tree.names() {
		if !strings.EqualFold(path.Ext(name), ".md") || name != below && !strings.HasPrefix(name, below+"/") {
			continue
		}
		doc := frontmatter.Parse(name, r.bytes(name, maxTextBytes))
		switch {
		case !doc.HasFront && strings.EqualFold(path.Base(name), "README.md"):
			// It may well show what front matter looks like.
		case doc.HasFront || doc.Err() != nil:
			found = append(found, definitionOf(doc))
		default:
			r.warn("%s is left out, since it has no front matter.", name)
		}
	}
	return found
}

func definitionOf(doc *frontmatter.Document) Definition {
	it := &item{Document: doc}
	it.name = cmp.Or(line(doc.Get("name").Text()), strings.TrimSuffix(path.Base(doc.File), path.Ext(doc.File)))
	d := Definition{File: doc.File, Name: it.name, Model: doc.Get("model").Text(), Tools: toolsOf(doc.Get("tools"))}
	// Claude Code writes the breaks of a description as \n, and follows it with examples of when to call the agent.
	d.Description, _, _ = strings.Cut(strings.ReplaceAll(doc.Get("description").Prose(), `\n`, " "), "<example>")
	d.Description = strings.TrimSpace(strings.TrimSuffix(strings.Join(strings.Fields(d.Description), " "), "Examples:"))
	if strings.EqualFold(d.Model, "inherit") {
		d.Model = ""
	}
	denied := toolsOf(doc.Get("disallowedTools"))
	allows := func(tool string) bool {
		is := func(name string) bool { return strings.EqualFold(name, tool) }
		narrowed := func(name string) bool {
			name, _, _ = strings.Cut(name, "(")
			return is(name) || name == "*" || strings.EqualFold(name, "all")
		}
		return !slices.ContainsFunc(denied, is) && (!doc.Get("tools").Given() || slices.ContainsFunc(d.Tools, narrowed))
	}
	edits := allows("Write") || allows("Edit") || doc.Get("tools").Given() && (allows("MultiEdit") || allows("NotebookEdit"))
	d.ReadOnly = !edits && !allows("Bash") || strings.EqualFold(doc.Get("permissionMode").Text(), "plan")
	d.part = partOf(it, model.AgentFields{Name: d.Name, Capabilities: d.Description, Instructions: doc.Body, ConnectorID: claudeCode, Model: d.Model})
	if d.ReadOnly {
		d.part.Fields.Autonomy = connectors.ReadOnly
	}
	d.wanted = slices.DeleteFunc(slices.Clone(d.Tools), func(tool string) bool { return slices.Contains(denied, tool) })
	d.ignored = slices.DeleteFunc([]string{"mcpServers", "skills", "hooks"}, func(key string) bool { return !doc.Get(key).Given() })
	d.Notes = d.missingTools(model.HiredAgent{Name: d.Name, ConnectorKind: claudeCode, Autonomy: cmp.Or(d.part.Fields.Autonomy, connectors.Sandboxed)})
	if doc.Err() != nil {
		d.Problem = doc.Err().Error()
	}
	return d
}

// toolsOf takes commas or spaces between tools, but not those within one such as Bash(git diff:*).
func toolsOf(value frontmatter.Value) []string {
	tools := []string{}
	if value.IsMap() {
		for _, pair := range value.Pairs() {
			if pair.Bool(true) {
				tools = append(tools, pair.Key)
			}
		}
		return tools
	}
	for _, one := range value.Items() {
		depth := 0
		tools = append(tools, strings.Split(strings.Map(func(r rune) rune {
			switch {
			case r == '(':
				depth++
			case r == ')':
				depth--
			case depth == 0 && (r == ',' || r == ' '):
				return '\n'
			}
			return r
		}, one.Text()), "\n")...)
	}
	return slices.DeleteFunc(tools, func(tool string) bool { return tool == "" })
}

// hire makes a Package of the definitions with some names, or of all. company names a new one.
func (r *reader) hire(all []Definition, only []string, company string) error {
	named := func(d Definition, name string) bool { return strings.EqualFold(d.Name, name) || d.File == name }
	var names []string
	files := map[string]string{}
	for _, d := range all {
		names = append(names, d.Name)
		if len(only) > 0 && !slices.ContainsFunc(only, func(name string) bool { return named(d, name) }) {
			continue
		}
		if d.Problem != "" {
			return invalid("%s", d.Problem)
		}
		if other := files[strings.ToLower(d.Name)]; other != "" {
			return invalid("%s and %s both define %s. Rename one, or hire one by the path of its file.", other, d.File, d.Name)
		}
		files[strings.ToLower(d.Name)] = d.File
		r.contents.Agents = append(r.contents.Agents, d.part)
	}
	for _, name := range only {
		if !slices.ContainsFunc(all, func(d Definition) bool { return named(d, name) }) {
			return invalid("No agent is defined as %q. There are: %s.", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	if len(all) == 0 {
		return invalid("%s has no agent definition. One is a markdown file that starts with front matter.", definitionsDir)
	}
	r.contents.Loose, r.contents.Company = true, model.Part[model.CompanyFields]{Key: companyFile, Fields: model.CompanyFields{Name: company}}
	return nil
}
