package secrets

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

// Changes are new values by name. A nil value removes one.
type Changes = map[string]*string

// refusal returns a Conflict. With Unavailable, a run's start would be tried again for ever.
func refusal(format string, args ...any) error { return model.Errorf(model.Conflict, format, args...) }

// Change puts new values in the keychain beside the old ones, and then calls
// record. They take effect only if that calls commit, which does not wait for
// the keychain and so can be part of a transaction.
func (v *Vault) Change(changes Changes, record func(commit func(group string) error) error) error {
	if len(changes) == 0 {
		return record(func(string) error { return nil })
	}
	v.writing.Lock()
	defer v.writing.Unlock()
	return v.change(changes, record)
}

func (v *Vault) change(changes Changes, record func(commit func(group string) error) error) error {
	// What cannot be deleted now stays in the ledger, for the next change or start.
	defer func() { _ = v.sweep() }()
	staged := map[string]entry{}
	for name, value := range changes {
		if value == nil {
			continue
		}
		e, err := v.stage(name, *value)
		if err != nil {
			return refusal("The value of %s was not stored: %v. To keep secrets in a file instead, start Agentco with %s=off.", name, err, switchVariable)
		}
		staged[name] = e
	}
	return record(func(group string) error {
		all, err := v.index()
		if err != nil {
			return err
		}
		entries := map[string]entry{}
		maps.Copy(entries, all[group])
		maps.DeleteFunc(entries, func(name string, _ entry) bool { _, changed := changes[name]; return changed })
		for name, e := range staged {
			entries[name] = e
			v.see(group, name, *changes[name])
		}
		all[group] = entries
		if len(entries) == 0 {
			delete(all, group)
		}
		return home.WritePrivate(v.dir.Path(indexFile), all)
	})
}

// partSize fits an entry of Windows (2,560 bytes) and of macOS (about 3,000).
const partSize = 2400

func (v *Vault) stage(name, value string) (e entry, err error) {
	err = v.keychain.find()
	if noKeychain(err) {
		return entry{value: value}, nil
	}
	if err != nil {
		return e, err
	}
	l, err := v.ledger()
	if err != nil {
		return e, err
	}
	l.ID = cmp.Or(l.ID, rand.Text()[:12])
	parts := map[string]string{}
	for start := 0; start == 0 || start < len(value); start += partSize {
		account := fmt.Sprintf("%s/%.64s/%s", l.ID, name, rand.Text()[:12])
		e.accounts, parts[account] = append(e.accounts, account), value[start:min(start+partSize, len(value))]
	}
	l.Accounts = append(l.Accounts, e.accounts...)
	if err := home.WritePrivate(v.dir.Path(ledgerFile), l); err != nil {
		return e, err
	}
	for account, part := range parts {
		if err := v.keychain.write(account, part); err != nil {
			return e, err
		}
	}
	return e, nil
}

// sweep deletes the accounts that no entry names.
func (v *Vault) sweep() error {
	all, err := v.index()
	if err != nil {
		return err
	}
	l, err := v.ledger()
	if err != nil {
		return err
	}
	used := map[string]bool{}
	for _, entries := range all {
		for _, e := range entries {
			for _, account := range e.accounts {
				used[account] = true
			}
		}
	}
	before := len(l.Accounts)
	l.Accounts = slices.DeleteFunc(l.Accounts, func(account string) bool {
		if used[account] || err != nil {
			return false
		}
		err = v.keychain.remove(account)
		return err == nil
	})
	if len(l.Accounts) == before {
		return err
	}
	return cmp.Or(err, home.WritePrivate(v.dir.Path(ledgerFile), l))
}

// Forget removes every value of a group.
func (v *Vault) Forget(group string) error {
	places, err := v.Places(group)
	if err != nil {
		return err
	}
	changes := Changes{}
	for name := range places {
		changes[name] = nil
	}
	return v.Change(changes, func(commit func(string) error) error { return commit(group) })
}

// SyncKeychain moves the values that are in the file to the keychain, if there is
// one, and deletes what an earlier change had to leave there. A copy of a data folder gets entries of its own.
func (v *Vault) SyncKeychain() error {
	v.writing.Lock()
	defer v.writing.Unlock()
	if err := cmp.Or(v.copyBorrowed(), v.moveToKeychain()); !noKeychain(err) {
		return err
	}
	return nil
}

// moveToKeychain must be called with the writing lock held.
func (v *Vault) moveToKeychain() error {
	all, err := v.index()
	if err != nil {
		return err
	}
	for group, values := range all.inFile() {
		if err := v.keychain.find(); err != nil {
			return err
		}
		if err := v.change(values, func(commit func(string) error) error { return commit(group) }); err != nil {
			return err
		}
	}
	return v.sweep()
}
