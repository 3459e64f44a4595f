package db

import (
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// CheckRef refuses a reference to a record that is missing or another
// company's. It makes an empty reference null.
func (tb Table[R]) CheckRef(t *Tx, field string, ref **string, companyID string) error {
	*ref = model.OrNil(model.OrZero(*ref))
	if *ref == nil {
		return nil
	}
	owner, found, err := sqlite.First[string](t, "SELECT company_id FROM "+tb.Name+" WHERE id = ?", **ref)
	switch {
	case err != nil:
		return err
	case !found:
		return model.ErrorAt(field, "has been removed. Choose another.",
			model.Errorf(model.Invalid, "%s: there is no %s %q.", field, tb.Noun, **ref))
	case owner != companyID:
		return model.ErrorAt(field, "belongs to another company.",
			model.Errorf(model.Invalid, "%s: %s %s belongs to another company.", field, tb.Noun, **ref))
	}
	return nil
}

// checkAncestry refuses to put record id below parent if that closes a cycle
// or nests too deeply. link is the column that names a record's parent, and
// label the one that people know it by.
func (tb Table[R]) checkAncestry(t *Tx, field, link, label, id string, parent *string) error {
	if parent == nil {
		return nil
	}
	// A record that moves takes along what is below it.
	below, err := sqlite.Scalar[int](t, `WITH RECURSIVE below (id, depth) AS (
		SELECT id, 0 FROM `+tb.Name+` WHERE id = ? AND `+link+` IS NOT ?
		UNION ALL SELECT r.id, depth + 1 FROM `+tb.Name+` r JOIN below ON r.`+link+` = below.id)
		SELECT coalesce(max(depth), 0) FROM below`, id, parent)
	if err != nil {
		return err
	}
	var chain []string
	for parent != nil {
		row, err := sqlite.Scalar[struct {
			Label  string
			Parent *string
		}](t, "SELECT "+label+" AS label, "+link+" AS parent FROM "+tb.Name+" WHERE id = ?", *parent)
		if err != nil {
			return err
		}
		chain = append(chain, row.Label)
		if *parent == id {
			return model.FieldErrorf(field, "would make a cycle: %s → %s.", row.Label, strings.Join(chain, " → "))
		}
		parent = row.Parent
	}
	if len(chain)+below >= model.MaxDepth {
		return model.FieldErrorf(field, "would nest %ss more than %d deep.", tb.Noun, model.MaxDepth)
	}
	return nil
}

// RefuseIfAny fails with code if query finds anything. The message's last verb
// takes the first few names that it found.
func (t *Tx) RefuseIfAny(code model.Code, query, id, format string, args ...any) error {
	names, err := sqlite.All[string](t, query+" LIMIT 5", id)
	if err != nil || len(names) == 0 {
		return err
	}
	return model.Errorf(code, format, append(args, strings.Join(names, ", "))...)
}
