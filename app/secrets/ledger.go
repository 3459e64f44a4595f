package secrets

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/app/home"
)

// ledger is keychain.json: the accounts that this data folder owns. An account is entered before
// it is written, and left only when it has been deleted, so no crash strands a value in the keychain.
type ledger struct {
	// ID starts the accounts of this data folder, wherever that is moved.
	ID string `json:"id"`
	// Folder is where the data folder was when the ledger was last written.
	Folder   string   `json:"folder"`
	Accounts []string `json:"accounts"`
}

const ledgerFile = "keychain.json"

// ledger reads the ledger. That of a copy begins empty, since its accounts are the original's.
// It must be called with the writing lock held.
func (v *Vault) ledger() (ledger, error) {
	var l ledger
	if err := v.load(ledgerFile, &l); err != nil {
		return l, err
	}
	if l.Folder == string(v.dir) {
		return l, nil
	}
	stored := l.ID != ""
	if v.isCopy(l) {
		l = ledger{}
	}
	l.Folder = string(v.dir)
	if !stored {
		return l, nil
	}
	return l, home.WritePrivate(v.dir.Path(ledgerFile), l)
}

// isCopy tells a copy from a move: the folder that a ledger came from still has it.
func (v *Vault) isCopy(l ledger) bool {
	if l.Folder == "" {
		return false
	}
	theirs, err := os.Stat(filepath.Join(l.Folder, ledgerFile))
	if err != nil {
		return false
	}
	ours, err := os.Stat(v.dir.Path(ledgerFile))
	return err == nil && !os.SameFile(ours, theirs)
}

// copyBorrowed stores anew the values whose accounts are another data folder's, which may delete them at any time.
func (v *Vault) copyBorrowed() error {
	l, err := v.ledger()
	if err != nil {
		return err
	}
	all, err := v.index()
	if err != nil {
		return err
	}
	for group, entries := range all {
		borrowed := Changes{}
		for name, e := range entries {
			if len(e.accounts) == 0 || slices.Contains(l.Accounts, e.accounts[0]) {
				continue
			}
			value, err := v.keychain.read(e.accounts)
			if errors.Is(err, errGone) {
				continue
			}
			if err != nil {
				return err
			}
			borrowed[name] = &value
		}
		if len(borrowed) == 0 {
			continue
		}
		if err := v.change(borrowed, func(commit func(string) error) error { return commit(group) }); err != nil {
			return err
		}
	}
	return nil
}
