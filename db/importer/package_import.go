package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// actionAdd is the action of a part without a collision.
const actionAdd = "add"

// errDryRun rolls a dry run back.
var errDryRun = model.Errorf(model.Conflict, "This was a dry run.")

// ImportPackage stores a package: all of it, or nothing. It starts no work, and grants nothing.
func (s *Store) ImportPackage(ctx context.Context, c model.Package, place model.Placement) (model.PackageOutcome, error) {
	place.OnCollision = cmp.Or(place.OnCollision, model.CollisionSkip)
	var preview model.PackageOutcome
	result, err := db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.PackageOutcome, error) {
		in := &packageImport{Tx: t, Placement: place, contents: c, ids: map[string]string{}, written: map[string]bool{}, result: model.PackageOutcome{Items: []model.Arrived{}}}
		if err := in.all(); err != nil {
			return model.PackageOutcome{}, err
		}
		if place.DryRun {
			preview = in.result
			return model.PackageOutcome{}, errDryRun
		}
		return in.result, nil
	})
	if errors.Is(err, errDryRun) {
		return preview, nil
	}
	return result, err
}

// all stores each kind of record after those that it refers to.
func (in *packageImport) all() error {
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

// packageImport is one import under way.
type packageImport struct {
	*db.Tx
	model.Placement
	contents    model.Package
	workspaceID *string
	// guest is set where the company is not the package's own.
	guest bool
	// ids are those of the parts' records, and written says which were not skipped. Both are by key.
	ids     map[string]string
	written map[string]bool
	result  model.PackageOutcome
}

// id returns the record that a key stands for, or nil.
func (in *packageImport) id(key *string) *string { return model.OrNil(in.ids[model.OrZero(key)]) }

func (in *packageImport) idsOf(keys []string) (ids []string) {
	for _, key := range keys {
		ids = append(ids, in.ids[key])
	}
	return ids
}

// existingRecord is a record that a part may collide with. Scope is a task's project.
type existingRecord struct{ ID, Name, Scope string }

// recordKind says how the parts of one kind are stored.
type recordKind[F any] struct {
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

func (how recordKind[F]) importAll(in *packageImport, parts ...model.Part[F]) error {
	present, err := sqlite.All[existingRecord](in.Tx, how.present+" ORDER BY seq", in.CompanyID)
	if err != nil {
		return err
	}
	// Each record collides once, so that two parts of one name find two records.
	unmatched, taken := map[existingRecord][]string{}, map[string]bool{}
	for _, record := range present {
		key := existingRecord{Name: strings.ToLower(record.Name), Scope: record.Scope}
		unmatched[key], taken[key.Name] = append(unmatched[key], record.ID), true
	}
	for _, part := range parts {
		taken[strings.ToLower(how.name(part.Fields))] = true
	}
	for _, part := range parts {
		item := model.Arrived{Kind: how.kind, Name: strings.TrimSpace(how.name(part.Fields)), Action: actionAdd}
		key := existingRecord{Name: strings.ToLower(item.Name)}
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
		in.result.Items = append(in.result.Items, item)
	}
	return nil
}

func (how recordKind[F]) put(in *packageImport, part model.Part[F], item *model.Arrived) (err error) {
	if item.Action == string(model.CollisionReplace) && how.kept != "" {
		_, keep, err := sqlite.First[string](in.Tx, how.kept, item.ID)
		if err != nil {
			return err
		}
		if keep {
			item.Action, item.Detail = string(model.CollisionSkip), "it has left the backlog"
		}
	}
	in.ids[part.Key] = item.ID
	if item.Action == string(model.CollisionSkip) {
		return nil
	}
	if err := model.CheckTexts(part.Fields); err != nil {
		return err
	}
	if in.ids[part.Key], item.Detail, err = how.save(&part, item.ID, cmp.Or(item.As, item.Name)); err != nil {
		return err
	}
	in.written[part.Key] = true
	if !in.DryRun {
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
func (in *packageImport) keepOrigin(id string, origin model.Origin) error {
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

func (in *packageImport) company() error {
	part := in.contents.Company
	if in.CompanyID != "" {
		company, err := db.Companies.Get(in.Tx, in.CompanyID)
		if err != nil {
			return err
		}
		in.guest = !strings.EqualFold(company.Name, part.Fields.Name)
		in.result.Company = model.Arrived{Kind: "company", Name: company.Name, Action: string(model.CollisionSkip), ID: company.ID}
		return nil
	}
	part.Fields.Name = cmp.Or(strings.TrimSpace(in.Name), part.Fields.Name)
	err := recordKind[model.CompanyFields]{
		kind: "company", present: "SELECT id, name FROM companies WHERE status <> 'archived' AND id <> ?", name: func(f model.CompanyFields) string { return f.Name },
		save: func(part *model.Part[model.CompanyFields], id, name string) (string, string, error) {
			company, err := blankOr(in, db.Companies, id, model.NewCompany())
			if err != nil {
				return "", "", err
			}
			// Agent definitions say nothing of a company, so they replace none.
			if id != "" && in.contents.Loose {
				return id, "", nil
			}
			company, err = in.SaveCompany(company, func(c *model.CompanyFields) error {
				c.Name, c.Description, c.Mission = name, part.Fields.Description, cmp.Or(part.Fields.Mission, c.Mission)
				if id == "" {
					c.BudgetMonthlyUSD, c.BudgetMonthlyTokens = part.Fields.BudgetMonthlyUSD, part.Fields.BudgetMonthlyTokens
					c.AutoSendBack, c.MaxRounds = part.Fields.AutoSendBack, cmp.Or(part.Fields.MaxRounds, c.MaxRounds)
				}
				return nil
			})
			return company.ID, "", err
		},
	}.importAll(in, part)
	if err != nil {
		return err
	}
	in.CompanyID = in.ids[part.Key]
	// The company is reported apart from its records.
	in.result.Company, in.result.Items = in.result.Items[0], in.result.Items[:0]
	return nil
}

// blankOr returns the record with an id, or blank if that is empty.
func blankOr[R model.Positioned](in *packageImport, tb db.Table[R], id string, blank R) (R, error) {
	if id == "" {
		return blank, nil
	}
	return tb.Get(in.Tx, id)
}

func (in *packageImport) workspace() error {
	if in.LocalPath == "" {
		return nil
	}
	resolved, err := in.Store.ResolveFolder(in.LocalPath)
	if err != nil {
		return err
	}
	present, err := db.Workspaces.Where(in.Tx, "r.company_id = ? ORDER BY r.seq", in.CompanyID)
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
	founded := in.result.Company.Action == actionAdd || in.result.Company.As != ""
	w, err := in.SaveWorkspace(model.NewWorkspace(in.CompanyID), func(w *model.WorkspaceFields) error {
		w.LocalPath, w.IsPrimary, w.Isolation = in.LocalPath, founded, model.IsolationWorktree
		return nil
	})
	if err != nil {
		return err
	}
	in.workspaceID = &w.ID
	return nil
}

func (in *packageImport) overview() error {
	if in.contents.Overview == "" {
		return nil
	}
	title := overviewTitle
	if in.guest {
		title = model.Headline(title + " of " + in.contents.Company.Fields.Name)
	}
	return recordKind[string]{
		kind: "document", present: "SELECT id, title AS name FROM documents WHERE company_id = ?", name: func(title string) string { return title },
		save: func(_ *model.Part[string], id, name string) (string, string, error) {
			d, err := blankOr(in, library.Documents, id, model.Document{DocumentHead: model.DocumentHead{CompanyID: in.CompanyID}})
			if err != nil {
				return "", "", err
			}
			d, err = library.SaveDocument(in.Tx, d, func(f *model.DocumentFields) error {
				*f = model.DocumentFields{Title: name, Body: in.contents.Overview, BaseVersion: d.Version}
				return nil
			})
			return d.ID, "", err
		},
	}.importAll(in, model.Part[string]{Key: "overview", File: in.contents.Company.File, Fields: title})
}

// files keeps the licences. Those of a guest get a folder, so that the company's own stay.
func (in *packageImport) files() error {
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
