package restore

import (
	"context"
	"errors"

	"github.com/agentco/agentco/db/sqlite"
)

// A restore takes the records back in time, and not who has access: what was
// revoked since the backup was made stays revoked.

// accessRule is how one table of a backup is brought up to date.
type accessRule struct {
	table string
	// carry takes what the database that is replaced says, which is attached as "present".
	carry string
	// revoke is for when that cannot be asked.
	revoke string
}

// A rule about an agent or a connector holds only if the present database has
// that. Otherwise it is another computer's, or the restore is to bring the agent back.
var accessRules = []accessRule{
	{
		table: "tokens",
		carry: `DELETE FROM main.tokens; INSERT INTO main.tokens (seq, id, name, hash, scopes, created_at, updated_at)
			SELECT seq, id, name, hash, scopes, created_at, updated_at FROM present.tokens`,
		revoke: "DELETE FROM main.tokens",
	},
	{
		table:  "routines",
		carry:  "UPDATE main.routines AS r SET token_hash = (SELECT token_hash FROM present.routines WHERE id = r.id)",
		revoke: "UPDATE main.routines SET token_hash = NULL WHERE token_hash IS NOT NULL",
	},
	{
		// A hash that no token has, since a run with none gets no token when it is queued again.
		table: "runs",
		carry: `UPDATE main.runs AS r SET token_hash = coalesce((SELECT token_hash FROM present.runs WHERE id = r.id), 'revoked ' || r.id)
			WHERE token_hash IS NOT NULL`,
	},
	{
		table: "tool_rules",
		carry: `DELETE FROM main.tool_rules WHERE agent_id IN (SELECT id FROM present.agents)
			AND (agent_id, tool, target) NOT IN (SELECT agent_id, tool, target FROM present.tool_rules)`,
	},
	{
		table: "secret_bindings",
		carry: `DELETE FROM main.secret_bindings AS b
			WHERE (agent_id IN (SELECT id FROM present.agents)
				OR connector_id IN (SELECT id FROM present.connectors JOIN main.connectors USING (id, created_at)))
			AND NOT EXISTS (SELECT 1 FROM present.secret_bindings p
				WHERE p.secret_id = b.secret_id AND p.agent_id IS b.agent_id AND p.connector_id IS b.connector_id)`,
	},
	{
		table: "agents",
		carry: "UPDATE main.agents SET published = 0 WHERE published AND id IN (SELECT id FROM present.agents WHERE NOT published)",
	},
}

// KeepRevocations gives the backup the tokens of the database that it replaces,
// and takes from it the rights that were withdrawn there. If that database is
// missing or unreadable, nothing says what was revoked, so every token is; then
// it returns how many those were. The caller holds the data folder.
func (r *Restoration) KeepRevocations(ctx context.Context) (revoked int64, err error) {
	p, err := r.besidePresent(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	for _, rule := range accessRules {
		count, err := rule.apply(ctx, p)
		if err != nil {
			return 0, err
		}
		revoked += count
	}
	return revoked, nil
}

// apply returns how many tokens it had to revoke without knowing.
func (rule accessRule) apply(ctx context.Context, p *sqlite.Pool) (revoked int64, err error) {
	// A backup of an early format lacks some tables.
	var exists bool
	if err := p.GetContext(ctx, &exists, "SELECT EXISTS (SELECT 1 FROM main.sqlite_schema WHERE name = ?)", rule.table); err != nil || !exists {
		return 0, err
	}
	if execAll(ctx, p, rule.carry) == nil || rule.revoke == "" {
		return 0, nil
	}
	result, err := p.ExecContext(ctx, rule.revoke)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
