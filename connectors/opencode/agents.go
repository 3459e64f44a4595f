package opencode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/agentco/agentco/connectors/project"
)

// agentFiles returns the markdown files that define agents in a configuration folder, by the agent's name.
func agentFiles(folder string) map[string]string {
	files := map[string]string{}
	found, _ := doublestar.Glob(os.DirFS(folder), "{agent,agents,mode,modes}/**/*.md", doublestar.WithFilesOnly())
	for _, name := range found {
		_, below, _ := strings.Cut(name, "/")
		files[strings.TrimSuffix(below, ".md")] = filepath.Join(folder, name)
	}
	return files
}

// readAgentFiles returns the permissions in the front matter of those files.
func readAgentFiles(folder string) (config, error) {
	c := config{Agent: map[string]permissions{}}
	for name, path := range agentFiles(folder) {
		text, err := project.Read(path)
		if err != nil {
			return c, err
		}
		var front struct{ Permission, Tools yaml.Node }
		if err := yaml.Unmarshal([]byte(restrictingFields(string(text))), &front); err != nil {
			return c, project.Unreadable(path, err)
		}
		var p permissions
		if front.Permission.Kind != 0 {
			if err := json.Unmarshal([]byte(orderedJSON(&front.Permission)), &p.Permission); err != nil {
				return c, project.Unreadable(path, err)
			}
		}
		if front.Tools.Kind == yaml.MappingNode {
			if err := front.Tools.Decode(&p.Tools); err != nil {
				return c, project.Unreadable(path, err)
			}
		}
		c.Agent[name] = p
	}
	return c, nil
}

// restrictingFields returns the lines of "permission" and "tools" in a file's front
// matter. OpenCode accepts other fields that are no valid YAML, such as a description with a colon.
func restrictingFields(text string) string {
	front, found := strings.CutPrefix(text, "---")
	if !found {
		return ""
	}
	front, _, _ = strings.Cut(front, "\n---")
	var kept strings.Builder
	wanted := false
	for line := range strings.Lines(front) {
		if !strings.ContainsAny(line[:1], " \t\r\n#") {
			wanted = strings.HasPrefix(line, "permission:") || strings.HasPrefix(line, "tools:")
		}
		if wanted {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// orderedJSON writes nested mappings of texts as JSON, in the order that decides between rules.
func orderedJSON(node *yaml.Node) string {
	if node.Kind != yaml.MappingNode {
		text, _ := json.Marshal(node.Value)
		return string(text)
	}
	var fields []string
	for i := 0; i < len(node.Content); i += 2 {
		fields = append(fields, orderedJSON(node.Content[i])+":"+orderedJSON(node.Content[i+1]))
	}
	return "{" + strings.Join(fields, ",") + "}"
}
