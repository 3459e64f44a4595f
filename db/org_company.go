package db

import (
	"context"
	"strconv"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Companies = NewTable[model.Company]("companies", "company", "SELECT r.* FROM companies r")

// Company returns one company.
func (s *Store) Company(ctx context.Context, id string) (model.Company, error) {
	return Companies.Read(ctx, s, id)
}

// Companies lists the companies, oldest first.
func (s *Store) Companies(ctx context.Context, page model.Page) (model.List[model.Company], error) {
	return Companies.Page(ctx, s, sqlite.Filter{}, page)
}

// CreateCompany stores a new company.
func (s *Store) CreateCompany(ctx context.Context, edit model.Edit[model.CompanyFields]) (model.Company, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Company, error) {
		return t.SaveCompany(model.NewCompany(), edit)
	})
}

// UpdateCompany changes a company. Its task keys stay as they are.
func (s *Store) UpdateCompany(ctx context.Context, id string, edit model.Edit[model.CompanyFields]) (model.Company, error) {
	return Updating(ctx, s, Companies, id, edit, (*Tx).SaveCompany)
}

func (t *Tx) SaveCompany(c model.Company, edit model.Edit[model.CompanyFields]) (model.Company, error) {
	was := c.Status
	if err := edit(&c.CompanyFields); err != nil {
		return c, err
	}
	if err := model.CheckName("name", &c.Name); err != nil {
		return c, err
	}
	if err := model.CheckEnum("status", c.Status); err != nil {
		return c, err
	}
	if err := model.CheckBudget("budgetMonthly", c.BudgetMonthlyUSD, c.BudgetMonthlyTokens); err != nil {
		return c, err
	}
	if c.MaxRounds < 0 || c.MaxRounds > model.MostRounds {
		return c, model.RangeError("maxRounds", c.MaxRounds, 0, model.MostRounds)
	}
	if c.KeyPrefix == "" {
		prefix, err := t.freeKeyPrefix(c.Name)
		if err != nil {
			return c, err
		}
		c.KeyPrefix = prefix
	}
	founded := c.ID == ""
	c, err := Companies.Save(t, c.ID, sqlite.ColumnsOf(c.CompanyFields).With("key_prefix", c.KeyPrefix), "Company "+c.Name, model.Event{})
	if err != nil {
		return c, err
	}
	if founded {
		return c, t.addGeneralChannel(c.ID)
	}
	if was != model.CompanyActive && c.Status == model.CompanyActive {
		if err := t.resumeStopped("r.company_id = ?", c.ID); err != nil {
			return c, err
		}
	}
	return c, t.budgetChanged(c.ID)
}

// freeKeyPrefix takes up to four letters from a name. No two companies share a
// prefix, so a task's key needs no company beside it.
func (t *Tx) freeKeyPrefix(name string) (string, error) {
	letters := strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return -1
		}
		return r
	}, strings.ToUpper(name))
	if letters == "" {
		letters = "TASK"
	}
	base := letters[:min(4, len(letters))]
	for prefix, n := base, 2; ; prefix, n = base+strconv.Itoa(n), n+1 {
		_, taken, err := sqlite.First[string](t, "SELECT id FROM companies WHERE key_prefix = ?", prefix)
		if err != nil || !taken {
			return prefix, err
		}
	}
}

// RemoveCompany deletes a company and all that it owns, unless a run is live.
func (s *Store) RemoveCompany(ctx context.Context, id string) error {
	return Removing(ctx, s, Companies, id, func(t *Tx, c model.Company) error {
		if err := t.RefuseIfAny(model.Busy, "SELECT k.key FROM operations o JOIN tasks k ON k.id = o.task_id WHERE o."+IsOpenOperation+
			" AND o.id IN (SELECT holder FROM leases) AND o.company_id = ?", id,
			"Company %s is working on %s. Stop that first.", c.Name); err != nil {
			return err
		}
		if err := t.RefuseIfAny(model.Busy, liveTaskKeys+"r.company_id = ?", id, "Company %s is working on %s. Stop that first.", c.Name); err != nil {
			return err
		}
		if err := t.RefuseIfAny(model.Busy, "SELECT key FROM tasks WHERE takeover_run_id IS NOT NULL AND company_id = ?", id, "Company %s has %s, which you have taken over. Hand that back first.", c.Name); err != nil {
			return err
		}
		return Companies.Remove(t, id, "Company "+c.Name, model.Event{})
	})
}
