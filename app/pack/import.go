package pack

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/quickstart"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// Import is a request to bring a package, or agent definitions, in.
type Import struct {
	Source
	model.Placement
	Digest string `json:"digest,omitempty" doc:"That of a dry run. The import is refused if the package has changed since."`
}

// Imported is what an import did, or would do.
type Imported struct {
	model.PackageOutcome
	DryRun      bool             `json:"dryRun"`
	Digest      string           `json:"digest"`
	Description string           `json:"description"`
	Credit      string           `json:"credit" doc:"The package's licence and authors, in words."`
	Folder      string           `json:"folder" doc:"Where the new agents work, if they were given a folder."`
	Variables   []NeededVariable `json:"variables" doc:"The secrets and other variables that the package asks for. It brings none."`
	Warnings    []string         `json:"warnings"`
}

// NeededVariable is one that the person may have to bind.
type NeededVariable struct {
	Name     string   `json:"name"`
	Required bool     `json:"required"`
	Agents   []string `json:"agents" doc:"Empty if it is the company that asks."`
}

// reading is a source that has been read.
type reading struct {
	*reader
	// definitions is nil for a package.
	definitions []Definition
	// name is that of its folder, and repository the path of one on this computer that has definitions.
	name, repository string
}

func (s Source) read(ctx context.Context, fetch Fetch) (read reading, err error) {
	o, err := s.open(ctx, fetch)
	if err != nil {
		return read, err
	}
	defer func() { _ = o.close() }()
	top, definitions, err := o.locate()
	if err != nil {
		return read, err
	}
	read.reader, read.name = newReader(newTree(o.fsys, top)), path.Base(path.Join(strings.TrimSuffix(o.name, ".zip"), top))
	if !definitions {
		if err := read.tree.walk(".", "."); err != nil {
			return read, err
		}
		return read, read.readPackage(read.name)
	}
	if o.dir != "" {
		read.repository = filepath.Join(o.dir, top)
	}
	dir, _, err := read.tree.follow(definitionsDir)
	if err != nil {
		return read, err
	}
	if err := read.tree.walk(dir, definitionsDir); err != nil {
		return read, err
	}
	read.definitions = read.reader.definitions(cmp.Or(o.single, definitionsDir))
	return read, read.err
}

// Definitions lists the agents that a repository defines.
func Definitions(ctx context.Context, e *engine.Engine, source Source) ([]Definition, error) {
	source.Definitions = true
	read, err := source.read(ctx, e.Folders.Snapshot)
	return read.definitions, err
}

// Run reads the source, and stores all of it or nothing.
func (in Import) Run(ctx context.Context, e *engine.Engine) (result Imported, err error) {
	read, err := in.read(ctx, e.Folders.Snapshot)
	if err != nil {
		return result, err
	}
	switch {
	case read.definitions != nil:
		if err := read.hire(read.definitions, in.Only, read.name); err != nil {
			return result, err
		}
		// A home folder has definitions too, and is no place to work in.
		if _, unfit := e.Store.ResolveFolder(read.repository); unfit == nil && db.RepositoryOf(read.repository) != "" {
			in.LocalPath = cmp.Or(in.LocalPath, read.repository)
		}
	case len(in.Only) > 0:
		return result, invalid("Agents are picked by name only from definitions. A package is imported whole.")
	}
	c := read.contents
	result = Imported{
		DryRun: in.DryRun, Digest: fmt.Sprintf("%x", read.tree.seen.Sum(nil)), Description: c.Company.Fields.Description, Folder: in.LocalPath,
		Credit: creditOf(c), Variables: variablesOf(c), Warnings: append([]string{}, read.warnings...),
	}
	if in.Digest != "" && in.Digest != result.Digest {
		return result, model.Errorf(model.Conflict, "The package has changed since its preview. Look at it again.")
	}
	in.ConnectorID, err = defaultConnector(ctx, e, in.ConnectorID, c)
	if err != nil {
		return result, err
	}
	result.PackageOutcome, err = e.Importer.ImportPackage(ctx, c, in.Placement)
	if err != nil {
		return result, err
	}
	result.Warnings = append(toolNotes(read.definitions, result.Hired), result.Warnings...)
	return result, nil
}

// defaultConnector checks the one that was chosen, or else finds a CLI that is ready, if an agent needs one.
func defaultConnector(ctx context.Context, e *engine.Engine, chosen string, c model.Package) (string, error) {
	if chosen != "" {
		connector, err := e.Store.Connector(ctx, chosen)
		if err != nil {
			return "", err
		}
		if !isCLI(connector.Kind) {
			return "", model.ErrorAt("connectorId", "must be that of an agent CLI, since a package cannot set commands.",
				invalid("connectorId: %s needs a command for each agent, which a package cannot set. Choose an agent CLI, and change an agent afterwards.", connector.Name))
		}
		return chosen, nil
	}
	if !c.Loose && !slices.ContainsFunc(c.Agents, func(a model.Part[model.AgentFields]) bool { return a.Fields.ConnectorID == "" }) {
		return "", nil
	}
	ready, err := (&quickstart.Starter{Store: e.Store, CLIs: e.CLIs}).Usable(ctx)
	for _, id := range ready {
		if connector, err := e.Store.Connector(ctx, id); err != nil || isCLI(connector.Kind) {
			return id, err
		}
	}
	return "", err
}

func creditOf(c model.Package) string {
	var parts, authors []string
	if licence, ok := c.Company.Origin.Credits["license"].(string); ok {
		parts = append(parts, "Licence: "+licence+".")
	} else if at := slices.IndexFunc(c.Files, func(f model.SkillFile) bool { return isLicence(f.Path) }); at >= 0 {
		parts = append(parts, "Licence: see its "+c.Files[at].Path+".")
	}
	list, _ := c.Company.Origin.Credits["authors"].([]any)
	for _, author := range list {
		if fields, ok := author.(map[string]any); ok {
			author = cmp.Or(fields["name"], fields["Name"])
		}
		if name, ok := author.(string); ok {
			authors = append(authors, name)
		}
	}
	if len(authors) > 0 {
		parts = append(parts, "By "+strings.Join(authors, ", ")+".")
	}
	return strings.Join(parts, " ")
}

func variablesOf(c model.Package) []NeededVariable {
	variables, places := []NeededVariable{}, map[string]int{}
	note := func(needs []model.Need, agents ...string) {
		for _, need := range needs {
			at, known := places[need.Name]
			if !known {
				at, places[need.Name] = len(variables), len(variables)
				variables = append(variables, NeededVariable{Name: need.Name, Agents: []string{}})
			}
			variables[at].Required, variables[at].Agents = variables[at].Required || !need.Optional, append(variables[at].Agents, agents...)
		}
	}
	note(c.Company.Origin.Needs)
	for _, agent := range c.Agents {
		note(agent.Origin.Needs, agent.Fields.Name)
	}
	return variables
}
