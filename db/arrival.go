package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// Collision says what becomes of a part whose name a record has already.
type Collision string

// The choices on a collision.
const (
	CollisionSkip    Collision = "skip"
	CollisionRename  Collision = "rename"
	CollisionReplace Collision = "replace"
)

// Placement is what the person chooses for a package.
type Placement struct {
	CompanyID   string    `json:"companyId,omitempty" doc:"The company to add to. By default a new one, unless one has its name: that is a collision."`
	Name        string    `json:"name,omitempty" doc:"For the new company, in place of the package's name."`
	OnCollision Collision `json:"onCollision,omitempty" enum:"skip,rename,replace" doc:"For what has the name of a record that is there; by default skip."`
	ConnectorID string    `json:"connectorId,omitempty" doc:"For the agents that name no CLI. By default the first that is ready, else claude_local."`
	LocalPath   string    `json:"localPath,omitempty" doc:"The folder in which the new agents work."`
	ReportsTo   string    `json:"reportsTo,omitempty" doc:"The id of a manager for the agents that have none."`
	DryRun      bool      `json:"dryRun,omitempty" doc:"Check everything and answer as usual, but store nothing."`
}

// Arrived says what became of one part.
type Arrived struct {
	Kind   string `json:"kind" enum:"company,agent,team,skill,goal,project,task,routine,document"`
	Name   string `json:"name"`
	Action string `json:"action" enum:"add,skip,rename,replace"`
	As     string `json:"as,omitempty" doc:"Its name after a rename."`
	ID     string `json:"id,omitempty" doc:"A dry run gives it only for a record that is there already."`
	Detail string `json:"detail,omitempty" doc:"Such as an agent's connector and autonomy, or a routine's schedule."`
}

// Arrival is what an import did, or would do.
type Arrival struct {
	Company Arrived   `json:"company"`
	Items   []Arrived `json:"items"`
	// Hired are the agents that were added or replaced.
	Hired []HiredAgent `json:"-"`
}

// HiredAgent is what decides which tools an imported agent gets, with the file that it came from.
type HiredAgent struct {
	File, Name, ConnectorKind string
	Autonomy                  connectors.Autonomy
}

// actionAdd is the action of a part without a collision.
const actionAdd = "add"

// errRehearsed rolls a dry run back.
var errRehearsed = Errorf(Conflict, "This was a dry run.")

// Admit stores a package: all of it, or nothing. It starts no work, and grants nothing.
func (s *Store) Admit(ctx context.Context, c Contents, place Placement) (Arrival, error) {
	place.OnCollision = cmp.Or(place.OnCollision, CollisionSkip)
	var rehearsal Arrival
	arrival, err := writingOnce(ctx, s, func(t *tx) (Arrival, error) {
		in := &admission{tx: t, Placement: place, contents: c, ids: map[string]string{}, written: map[string]bool{}, arrival: Arrival{Items: []Arrived{}}}
		if err := in.all(); err != nil {
			return Arrival{}, err
		}
		if place.DryRun {
			rehearsal = in.arrival
			return Arrival{}, errRehearsed
		}
		return in.arrival, nil
	})
	if errors.Is(err, errRehearsed) {
		return rehearsal, nil
	}
	return arrival, err
}

// all stores each kind of record after those that it refers to.
func (in *admission) all() error {
	if err := in.company(); err != nil {
		return err
	}
	if err := in.workspace(); err != nil {
		return err
	}
	if err := in.agents(); err != nil {
		return err
	}
	if err := in.teams(); err != nil {
		return err
	}
	if err := in.skills(); err != nil {
		return err
	}
	if err := in.goals(); err != nil {
		return err
	}
	if err := in.projects(); err != nil {
		return err
	}
	if err := in.tasks(); err != nil {
		return err
	}
	if err := in.routines(); err != nil {
		return err
	}
	if err := in.overview(); err != nil {
		return err
	}
	return in.files()
}

// admission is one import under way.
type admission struct {
	*tx
	Placement
	contents    Contents
	workspaceID *string
	// guest is set where the company is not the package's own.
	guest bool
	// ids are those of the parts' records, and written says which were not skipped. Both are by key.
	ids     map[string]string
	written map[string]bool
	arrival Arrival
}

// id returns the record that a key stands for, or nil.
func (in *admission) id(key *string) *string { return orNull(in.ids[orZero(key)]) }

func (in *admission) idsOf(keys []string) (ids []string) {
	for _, key := range keys {
		ids = append(ids, in.ids[key])
	}
	return ids
}

// namesake is a record that a part may collide with. Scope is a task's project.
type namesake struct{ ID, Name, Scope string }

// intake says how the parts of one kind are stored.
type intake[F any] struct {
	kind string
	// present selects the namesakes, given the company's id.
	present string
	name    func(F) string
	scope   func(F) string
	// kept, if set, selects the id of a record if that must not be replaced.
	kept string
	// save stores a part under a name: as a new record, or over the one with an id.
	save func(part *Part[F], id, name string) (savedID, detail string, err error)
}

func (how intake[F]) admit(in *admission, parts ...Part[F]) error {
	present, err := all[namesake](in.tx, how.present+" ORDER BY seq", in.CompanyID)
	if err != nil {
		return err
	}
	// Each record collides once, so that two parts of one name find two records.
	unmatched, taken := map[namesake][]string{}, map[string]bool{}
	for _, record := range present {
		key := namesake{Name: strings.ToLower(record.Name), Scope: record.Scope}
		unmatched[key], taken[key.Name] = append(unmatched[key], record.ID), true
	}
	for _, part := range parts {
		taken[strings.ToLower(how.name(part.Fields))] = true
	}
	for _, part := range parts {
		item := Arrived{Kind: how.kind, Name: strings.TrimSpace(how.name(part.Fields)), Action: actionAdd}
		key := namesake{Name: strings.ToLower(item.Name)}
		if how.scope != nil {
			key.Scope = how.scope(part.Fields)
		}
		if ids := unmatched[key]; len(ids) > 0 {
			item.Action, item.ID, unmatched[key] = string(in.OnCollision), ids[0], ids[1:]
		}
		if item.Action == string(CollisionRename) {
			item.ID, item.As = "", numbered(item.Name, how.kind, taken)
		}
		if err := how.put(in, part, &item); err != nil {
			return inFile(part.File, err)
		}
		in.arrival.Items = append(in.arrival.Items, item)
	}
	return nil
}

func (how intake[F]) put(in *admission, part Part[F], item *Arrived) (err error) {
	if item.Action == string(CollisionReplace) && how.kept != "" {
		if _, keep, err := first[string](in.tx, how.kept, item.ID); err != nil {
			return err
		} else if keep {
			item.Action, item.Detail = string(CollisionSkip), "it has left the backlog"
		}
	}
	if in.ids[part.Key] = item.ID; item.Action == string(CollisionSkip) {
		return nil
	}
	if in.ids[part.Key], item.Detail, err = how.save(&part, item.ID, cmp.Or(item.As, item.Name)); err != nil {
		return err
	}
	if in.written[part.Key] = true; !in.DryRun {
		item.ID = in.ids[part.Key]
	}
	return in.keepOrigin(in.ids[part.Key], part.Origin)
}

// inFile makes a refusal name the file that caused it.
func inFile(file string, err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok && file != "" {
		return Errorf(refusal.Code, "%s: %s", file, refusal.Message)
	}
	return err
}

// numbered returns a name that is not taken, and takes it.
func numbered(name, kind string, taken map[string]bool) string {
	format := fmt.Sprintf("%%.%ds %%d", maxNameLength-8)
	if kind == "skill" {
		format = fmt.Sprintf("%%.%ds-%%d", maxSkillName-8)
	}
	for n := 2; ; n++ {
		if free := fmt.Sprintf(format, name, n); !taken[strings.ToLower(free)] {
			taken[strings.ToLower(free)] = true
			return free
		}
	}
}

// keepOrigin stores an origin. In another's company, each record carries the package's licence and authors.
func (in *admission) keepOrigin(id string, origin Origin) error {
	credits := map[string]any{}
	for _, key := range []string{"license", "authors"} {
		if value := in.contents.Company.Origin.Credits[key]; in.guest && value != nil {
			credits[key] = value
		}
	}
	maps.Copy(credits, origin.Credits)
	origin.Credits = credits
	return in.exec("INSERT OR REPLACE INTO origins VALUES (?, ?, ?)", id, cmp.Or(in.CompanyID, id), PayloadOf(origin))
}

func (in *admission) company() error {
	part := in.contents.Company
	if in.CompanyID != "" {
		company, err := companies.get(in.tx, in.CompanyID)
		in.guest = !strings.EqualFold(company.Name, part.Fields.Name)
		in.arrival.Company = Arrived{Kind: "company", Name: company.Name, Action: string(CollisionSkip), ID: company.ID}
		return err
	}
	part.Fields.Name = cmp.Or(strings.TrimSpace(in.Name), part.Fields.Name)
	err := intake[CompanyFields]{
		kind: "company", present: "SELECT id, name FROM companies WHERE status <> 'archived' AND id <> ?", name: func(f CompanyFields) string { return f.Name },
		save: func(part *Part[CompanyFields], id, name string) (string, string, error) {
			company, err := blankOr(in, companies, id, newCompany())
			if err != nil || id != "" && in.contents.Loose {
				return id, "", err
			}
			company, err = in.saveCompany(company, func(c *CompanyFields) error {
				c.Name, c.Description, c.Mission = name, part.Fields.Description, cmp.Or(part.Fields.Mission, c.Mission)
				if id == "" {
					c.BudgetMonthlyUSD, c.BudgetMonthlyTokens = part.Fields.BudgetMonthlyUSD, part.Fields.BudgetMonthlyTokens
				}
				return nil
			})
			return company.ID, "", err
		},
	}.admit(in, part)
	if err == nil {
		in.CompanyID, in.arrival.Company, in.arrival.Items = in.ids[part.Key], in.arrival.Items[0], in.arrival.Items[:0]
	}
	return err
}

// blankOr returns the record with an id, or blank if that is empty.
func blankOr[R positioned](in *admission, tb table[R], id string, blank R) (R, error) {
	if id == "" {
		return blank, nil
	}
	return tb.get(in.tx, id)
}

func (in *admission) workspace() error {
	if in.LocalPath == "" {
		return nil
	}
	resolved, err := in.store.ResolveFolder(in.LocalPath)
	if err != nil {
		return err
	}
	present, err := workspaces.where(in.tx, "r.company_id = ? ORDER BY r.seq", in.CompanyID)
	if err != nil {
		return err
	}
	for _, w := range present {
		if w.RealPath == resolved {
			in.workspaceID = &w.ID
			return nil
		}
	}
	// In a company that was there, a new primary workspace would move its tasks.
	founded := in.arrival.Company.Action == actionAdd || in.arrival.Company.As != ""
	w, err := in.saveWorkspace(newWorkspace(in.CompanyID), func(w *WorkspaceFields) error {
		w.LocalPath, w.IsPrimary, w.Isolation = in.LocalPath, founded, IsolationWorktree
		return nil
	})
	in.workspaceID = &w.ID
	return err
}

func (in *admission) overview() error {
	if in.contents.Overview == "" {
		return nil
	}
	title := overviewTitle
	if in.guest {
		title = headline(title + " of " + in.contents.Company.Fields.Name)
	}
	return intake[string]{
		kind: "document", present: "SELECT id, title AS name FROM documents WHERE company_id = ?", name: func(title string) string { return title },
		save: func(_ *Part[string], id, name string) (string, string, error) {
			d, err := blankOr(in, documents, id, Document{DocumentHead: DocumentHead{CompanyID: in.CompanyID}})
			if err == nil {
				d, err = in.saveDocument(d, func(f *DocumentFields) error { *f = DocumentFields{name, in.contents.Overview, d.Version}; return nil })
			}
			return d.ID, "", err
		},
	}.admit(in, Part[string]{Key: "overview", File: in.contents.Company.File, Fields: title})
}

// files keeps the licences. Those of a guest get a folder, so that the company's own stay.
func (in *admission) files() error {
	if err := checkSkillPaths(in.contents.Files); err != nil {
		return Errorf(Invalid, "The licences and notices cannot be kept. %v", err)
	}
	verb := "IGNORE"
	if in.OnCollision == CollisionReplace {
		verb = "REPLACE"
	}
	for _, file := range in.contents.Files {
		if in.guest && !strings.Contains(file.Path, "/") {
			file.Path = path.Join("licenses", in.contents.Company.Origin.Slug, file.Path)
		}
		if err := in.exec("INSERT OR "+verb+" INTO package_files VALUES (?, ?, ?)", in.CompanyID, file.Path, blob(file.Content)); err != nil {
			return err
		}
	}
	return nil
}
