package db

import (
	"context"
	"strconv"
	"strings"
)

// CompanyStatus says whether a company's agents take work.
type CompanyStatus string

// The statuses of a company.
const (
	CompanyActive   CompanyStatus = "active"
	CompanyPaused   CompanyStatus = "paused"
	CompanyArchived CompanyStatus = "archived"
)

// CompanyFields are the fields of a company that can be set.
type CompanyFields struct {
	Name                string        `json:"name"`
	Description         string        `json:"description"`
	Mission             string        `json:"mission"`
	Status              CompanyStatus `json:"status" enum:"active,paused,archived" doc:"Only an active company starts runs."`
	BudgetMonthlyUSD    *float64      `json:"budgetMonthlyUsd" doc:"What all its agents may spend in a calendar month; null for no limit."`
	BudgetMonthlyTokens *int64        `json:"budgetMonthlyTokens" doc:"The same in input and output tokens."`
	AutoAccept          bool          `json:"autoAccept" doc:"Accept work whose review passed, unasked."`
	AutoSendBack        bool          `json:"autoSendBack" doc:"Send work whose review failed back to its agent, unasked."`
	MaxRounds           int           `json:"maxRounds" doc:"How often in a row a task goes back to its agent unasked, after a failed review or merge; by default 3."`
}

// Company owns agents, tasks and everything around them.
type Company struct {
	Record
	CompanyFields
	KeyPrefix      string `json:"keyPrefix" doc:"Starts the key of each of its tasks."`
	LastTaskNumber int64  `json:"-"`
}

const (
	defaultRounds = 3
	mostRounds    = 20
)

var companies = table[Company]{name: "companies", noun: "company", query: "SELECT r.* FROM companies r"}

// Company returns one company.
func (s *Store) Company(ctx context.Context, id string) (Company, error) {
	return companies.read(ctx, s, id)
}

// Companies lists the companies, oldest first.
func (s *Store) Companies(ctx context.Context, page Page) (List[Company], error) {
	return companies.page(ctx, s, filter{}, page)
}

// CreateCompany stores a new company.
func (s *Store) CreateCompany(ctx context.Context, edit Edit[CompanyFields]) (Company, error) {
	return writingOnce(ctx, s, func(t *tx) (Company, error) {
		return t.saveCompany(newCompany(), edit)
	})
}

func newCompany() Company {
	return Company{CompanyFields: CompanyFields{Status: CompanyActive, MaxRounds: defaultRounds}}
}

// UpdateCompany changes a company. Its task keys stay as they are.
func (s *Store) UpdateCompany(ctx context.Context, id string, edit Edit[CompanyFields]) (Company, error) {
	return updating(ctx, s, companies, id, edit, (*tx).saveCompany)
}

func (t *tx) saveCompany(c Company, edit Edit[CompanyFields]) (Company, error) {
	was := c.Status
	if err := edit(&c.CompanyFields); err != nil {
		return c, err
	}
	if err := checkName("name", &c.Name); err != nil {
		return c, err
	}
	if err := checkOneOf("status", c.Status, CompanyActive, CompanyPaused, CompanyArchived); err != nil {
		return c, err
	}
	if err := checkBudget("budgetMonthly", c.BudgetMonthlyUSD, c.BudgetMonthlyTokens); err != nil {
		return c, err
	}
	if c.MaxRounds < 0 || c.MaxRounds > mostRounds {
		return c, Errorf(Invalid, "maxRounds is %d, and must be between 0 and %d.", c.MaxRounds, mostRounds)
	}
	if c.KeyPrefix == "" {
		prefix, err := t.freeKeyPrefix(c.Name)
		if err != nil {
			return c, err
		}
		c.KeyPrefix = prefix
	}
	founded := c.ID == ""
	c, err := companies.save(t, c.ID, columnsOf(c.CompanyFields).with("key_prefix", c.KeyPrefix), "Company "+c.Name, Event{})
	if err != nil {
		return c, err
	}
	if founded {
		return c, t.addGeneralChannel(c.ID)
	}
	if was != CompanyActive && c.Status == CompanyActive {
		if err := t.resumeStopped("r.company_id = ?", c.ID); err != nil {
			return c, err
		}
	}
	return c, t.budgetChanged(c.ID)
}

// freeKeyPrefix takes up to four letters from a name. No two companies share a
// prefix, so a task's key needs no company beside it.
func (t *tx) freeKeyPrefix(name string) (string, error) {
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
		_, taken, err := first[string](t, "SELECT id FROM companies WHERE key_prefix = ?", prefix)
		if !taken {
			return prefix, err
		}
	}
}

// RemoveCompany deletes a company and all that it owns, unless a run is live.
func (s *Store) RemoveCompany(ctx context.Context, id string) error {
	return removing(ctx, s, companies, id, func(t *tx, c Company) error {
		if err := t.refuseIfAny(Busy, "SELECT k.key FROM operations o JOIN tasks k ON k.id = o.task_id WHERE o."+isOpenOperation+
			" AND o.id IN (SELECT holder FROM leases) AND o.company_id = ?", id,
			"Company %s is working on %s. Stop that first.", c.Name); err != nil {
			return err
		}
		if err := t.refuseIfAny(Busy, liveTaskKeys+"r.company_id = ?", id, "Company %s is working on %s. Stop that first.", c.Name); err != nil {
			return err
		}
		return companies.remove(t, id, "Company "+c.Name, Event{})
	})
}
