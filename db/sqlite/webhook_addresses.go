package sqlite

import (
	"context"
	"errors"
	"fmt"
)

// The address of a webhook is often its credential, and is kept with the secrets.
// A database of Agentco's first release has it in the column url until it is moved.

// addressesErased is SQLite's user_version once no byte of the file holds an
// address. A backup keeps that mark, so one that lacks it is cleared when it is restored.
const addressesErased = 1

// AddressesErased reports whether EraseAddresses has succeeded on this file.
func (d *DB) AddressesErased(ctx context.Context) (bool, error) {
	var mark int
	err := d.readers.GetContext(ctx, &mark, "SELECT user_version FROM pragma_user_version")
	return mark >= addressesErased, err
}

// EraseAddresses leaves no byte of a webhook's address in the file.
func (d *DB) EraseAddresses(ctx context.Context) error {
	d.writeLock <- struct{}{}
	defer func() { <-d.writeLock }()
	// A webhook that was removed or edited has left its address in a free page.
	var everHadOne bool
	if err := d.writer.GetContext(ctx, &everHadOne, `SELECT EXISTS (SELECT 1 FROM events WHERE transcript = 0 AND subject_type = 'webhook')
		OR EXISTS (SELECT 1 FROM webhooks WHERE url <> '')`); err != nil {
		return err
	}
	if everHadOne {
		if err := eraseAddresses(ctx, d.writer); err != nil {
			return err
		}
	}
	_, err := d.writer.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", addressesErased))
	return err
}

// eraseAddresses rewrites the whole file and empties its log, since SQLite leaves old values in both.
func eraseAddresses(ctx context.Context, p *Pool) error {
	if _, err := p.ExecContext(ctx, "UPDATE webhooks SET url = ''; VACUUM"); err != nil {
		return err
	}
	var busy, pages, copied int
	if err := p.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &copied); err != nil {
		return err
	}
	if busy != 0 {
		return errors.New("another program is reading the database")
	}
	return nil
}

// eraseAddressesInCopy keeps addresses that have yet to be moved out of a new backup, such as the one before an upgrade.
func eraseAddressesInCopy(ctx context.Context, path string) (err error) {
	p, err := Connect(path, 1, "_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	var found bool
	if err := p.GetContext(ctx, &found, "SELECT EXISTS (SELECT 1 FROM pragma_table_info('webhooks') WHERE name = 'url')"); err != nil || !found {
		return err
	}
	if err := p.GetContext(ctx, &found, "SELECT EXISTS (SELECT 1 FROM webhooks WHERE url <> '')"); err != nil || !found {
		return err
	}
	return eraseAddresses(ctx, p)
}
