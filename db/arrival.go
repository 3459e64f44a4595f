package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// actionAdd is the action of a part without a collision.
const actionAdd = "add"

// errRehearsed rolls a dry run back.
var errRehearsed = model.Errorf(model.Conflict, "This was a dry run.")

// Admit stores a package: all of it, or nothing. It starts no work, and grants nothing.
func (s *Store) Admit(ctx context.Context, c model.Package, place model.Placement) (model.Arrival, error) {
	place.OnCollision = cmp.Or(place.OnCollision, model.CollisionSkip)
	var rehearsal model.Arrival
	arrival, err := writingOnce(ctx, s, func(t *tx) (model.Arrival, error) {
		in := &admission{tx: t, Placement: place, contents: c, ids: map[string]string{}, written: map[string]bool{}, arrival: model.Arrival{Items: []model.Arrived{}}}
		if err := in.all(); err != nil {
			return model.Arrival{}, err
		}
		if place.DryRun {
			rehearsal = in.arrival
			return model.Arrival{}, errRehearsed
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
	model.Placement
	contents    model.Package
	workspaceID *string
	// guest is set where the company is not the package's own.
	guest bool
	// ids are those of the parts' records, and written says which were not skipped. Both are by key.
	ids     map[string]string
	written map[string]bool
	arrival model.Arrival
}

// id returns the record that a key stands for, or nil.
func (in *admission) id(key *string) *string { return model.OrNil(in.ids[model.OrZero(key)]) }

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
	save func(part *model.Part[F], id, name string) (savedID, detail string, err error)
}

func (how intake[F]) admit(in *admission, parts ...model.Part[F]) error {
	present, err := sqlite.All[namesake](in.tx, how.present+" ORDER BY seq", in.CompanyID)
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
		item := model.Arrived{Kind: how.kind, Name: strings.TrimSpace(how.name(part.Fields)), Action: actionAdd}
		key := namesake{Name: strings.ToLower(item.Name)}
		if how.scope != nil {
			key.Scope = how.scope(part.Fields)
		}
		if ids := unmatched[key]; len(ids) > 0 {
			item.Action, item.ID, unmatched[key] = string(in.OnCollision), ids[0], ids[1:]
		}
		if item.Action == string(model.CollisionRename) {
			item.ID, item.As = "", numbered(item.Name, how.kind, taken)
		}
		if err := how.put(in, part, &item); err != nil {
			return inFile(part.File, err)
		}
		in.arrival.Items = append(in.arrival.Items, item)
	}
	return nil
}

func (how intake[F]) put(in *admission, part model.Part[F], item *model.Arrived) (err error) {
	if item.Action == string(model.CollisionReplace) && how.kept != "" {
		if _, keep, err := sqlite.First[string](in.tx, how.kept, item.ID); err != nil {
			return err
		} else if keep {
			item.Action, item.Detail = string(model.CollisionSkip), "it has left the backlog"
		}
	}
	if in.ids[part.Key] = item.ID; item.Action == string(model.CollisionSkip) {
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
	if refusal, ok := errors.AsType[*model.Error](err); ok && file != "" {
		return model.Errorf(refusal.Code, "%s: %s", file, refusal.Message)
	}
	return err
}

// numbered returns a name that is not taken, and takes it.
func numbered(name, kind string, taken map[string]bool) string {
	format := fmt.Sprintf("%%.%ds %%d", model.MaxNameLength-8)
	if kind == "skill" {
		format = fmt.Sprintf("%%.%ds-%%d", model.MaxSkillName-8)
	}
	for n := 2; ; n++ {
		if free := fmt.Sprintf(format, name, n); !taken[strings.ToLower(free)] {
			taken[strings.ToLower(free)] = true
			return free
		}
	}
}

// keepOrigin stores an origin. In another's company, each record carries the package's licence and authors.
func (in *admission) keepOrigin(id string, origin model.Origin) error {
	credits := map[string]any{}
	for _, key := range []string{"license", "authors"} {
		if value := in.contents.Company.Origin.Credits[key]; in.guest && value != nil {
			credits[key] = value
		}
	}
	maps.Copy(credits, origin.Credits)
	origin.Credits = credits
	return in.Exec("INSERT OR REPLACE INTO origins VALUES (?, ?, ?)", id, cmp.Or(in.CompanyID, id), model.PayloadOf(origin))
}

func (in *admission) company() error {
	part := in.contents.Company
	if in.CompanyID != "" {
		company, err := companies.Get(in.tx, in.CompanyID)
		in.guest = !strings.EqualFold(company.Name, part.Fields.Name)
		in.arrival.Company = model.Arrived{Kind: "company", Name: company.Name, Action: string(model.CollisionSkip), ID: company.ID}
		return err
	}
	part.Fields.Name = cmp.Or(strings.TrimSpace(in.Name), part.Fields.Name)
	err := intake[model.CompanyFields]{
		kind: "company", present: "SELECT id, name FROM companies WHERE status <> 'archived' AND id <> ?", name: func(f model.CompanyFields) string { return f.Name },
		save: func(part *model.Part[model.CompanyFields], id, name string) (string, string, error) {
			company, err := blankOr(in, companies, id, model.NewCompany())
			if err != nil || id != "" && in.contents.Loose {
				return id, "", err
			}
			company, err = in.saveCompany(company, func(c *model.CompanyFields) error {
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
func blankOr[R model.Positioned](in *admission, tb table[R], id string, blank R) (R, error) {
	if id == "" {
		return blank, nil
	}
	return tb.Get(in.tx, id)
}

func (in *admission) workspace() error {
	if in.LocalPath == "" {
		return nil
	}
	resolved, err := in.store.ResolveFolder(in.LocalPath)
	if err != nil {
		return err
	}
	present, err := workspaces.Where(in.tx, "r.company_id = ? ORDER BY r.seq", in.CompanyID)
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
	w, err := in.saveWorkspace(model.NewWorkspace(in.CompanyID), func(w *model.WorkspaceFields) error {
		w.LocalPath, w.IsPrimary, w.Isolation = in.LocalPath, founded, model.IsolationWorktree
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
		title = model.Headline(title + " of " + in.contents.Company.Fields.Name)
	}
	return intake[string]{
		kind: "document", present: "SELECT id, title AS name FROM documents WHERE company_id = ?", name: func(title string) string { return title },
		save: func(_ *model.Part[string], id, name string) (string, string, error) {
			d, err := blankOr(in, documents, id, model.Document{DocumentHead: model.DocumentHead{CompanyID: in.CompanyID}})
			if err == nil {
				d, err = in.saveDocument(d, func(f *model.DocumentFields) error {
					*f = model.DocumentFields{Title: name, Body: in.contents.Overview, BaseVersion: d.Version}
					return nil
				})
			}
			return d.ID, "", err
		},
	}.admit(in, model.Part[string]{Key: "overview", File: in.contents.Company.File, Fields: title})
}

// files keeps the licences. Those of a guest get a folder, so that the company's own stay.
func (in *admission) files() error {
	if err := model.CheckSkillPaths(in.contents.Files); err != nil {
		return model.Errorf(model.Invalid, "The licences and notices cannot be kept. %v", err)
	}
	verb := "IGNORE"
	if in.OnCollision == model.CollisionReplace {
		verb = "REPLACE"
	}
	for _, file := range in.contents.Files {
		if in.guest && !strings.Contains(file.Path, "/") {
			file.Path = path.Join("licenses", in.contents.Company.Origin.Slug, file.Path)
		}
		if err := in.Exec("INSERT OR "+verb+" INTO package_files VALUES (?, ?, ?)", in.CompanyID, file.Path, sqlite.Blob(file.Content)); err != nil {
			return err
		}
	}
	return nil
}
