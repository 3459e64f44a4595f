// Package secrets keeps values out of the database: in the system keychain, or
// where there is none in a file that only its owner can read.
package secrets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/agentco/agentco/app/home"
)

// The groups. Every other group is the variables of the connector with that id.
const (
	// Named is the group of the secrets that have names of their own.
	Named = "*"
	// WebhookPrefix is followed by the id of the webhook whose address and signing secret a group holds.
	WebhookPrefix = "webhook:"
)

// Vault holds the secrets of a data folder, in groups.
type Vault struct {
	dir      home.Dir
	keychain *keychain
	// writing is held for a whole change. Reads never wait for it.
	writing sync.Mutex
	// reading is held by readKeychain, and guards nextRead.
	reading  sync.Mutex
	nextRead time.Time

	mu sync.Mutex
	// seen maps each value that was read or stored since the start to its name, by group.
	seen map[string]map[string]string
}

// In returns the secrets of a data folder.
func In(dir home.Dir) *Vault {
	return &Vault{dir: dir, keychain: newKeychain(), seen: map[string]map[string]string{}}
}

// entry is a value or, in JSON as a list, the keychain accounts that hold its parts.
type entry struct {
	value    string
	accounts []string
}

func (e entry) MarshalJSON() ([]byte, error) {
	if e.accounts != nil {
		return json.Marshal(e.accounts)
	}
	return json.Marshal(e.value)
}

func (e *entry) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, &e.accounts)
	}
	return json.Unmarshal(text, &e.value)
}

// index is secrets.json: entries by group and name.
type index map[string]map[string]entry

const indexFile = "secrets.json"

// load leaves into as it is if there is no such file.
func (v *Vault) load(file string, into any) error {
	text, err := os.ReadFile(v.dir.Path(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read the secrets from %s: %w", v.dir.Path(file), err)
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("cannot read the secrets from %s: %w", v.dir.Path(file), err)
	}
	return nil
}

func (v *Vault) index() (index, error) {
	var all index
	err := v.load(indexFile, &all)
	if all == nil {
		all = index{}
	}
	return all, err
}

// Place says where a value is.
//
//agentco:enum
type Place string

// The places. A value is Missing if the database came here without secrets.json.
const (
	InKeychain Place = "keychain"
	InFile     Place = "file"
	Missing    Place = "missing"
)

// Places returns where each value of a group is, without asking the keychain.
func (v *Vault) Places(group string) (map[string]Place, error) {
	all, err := v.index()
	places := map[string]Place{}
	for name, e := range all[group] {
		places[name] = InFile
		if e.accounts != nil {
			places[name] = InKeychain
		}
	}
	return places, err
}

// Value returns one value. The keychain is asked for it only the first time.
func (v *Vault) Value(group, name string) (string, error) {
	all, err := v.index()
	e, found := all[group][name]
	switch {
	case err != nil:
		return "", err
	case !found:
		return "", refusal("The value of %s is missing from this data folder. Set it again.", name)
	case e.accounts != nil:
		e.value, err = v.keychain.read(e.accounts)
		if err != nil {
			return "", refusal("The value of %s cannot be read: %v.", name, err)
		}
	}
	v.see(group, name, e.value)
	return e.value, nil
}

// Of returns the values of a group.
func (v *Vault) Of(group string) (map[string]string, error) {
	places, err := v.Places(group)
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		values[name], err = v.Value(group, name)
		if err != nil {
			break
		}
	}
	return values, err
}

func (v *Vault) see(group, name, value string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.seen[group] == nil {
		v.seen[group] = map[string]string{}
	}
	v.seen[group][value] = name
}

// readPause keeps a locked keychain from prompting the person at each request.
const readPause = time.Minute

// readKeychain makes known the values that are in the keychain, as far as that answers.
func (v *Vault) readKeychain(all index) {
	v.reading.Lock()
	defer v.reading.Unlock()
	if time.Now().Before(v.nextRead) {
		return
	}
	for group, entries := range all {
		for name, e := range entries {
			if e.accounts == nil {
				continue
			}
			value, err := v.keychain.read(e.accounts)
			if err == nil {
				v.see(group, name, value)
				continue
			}
			v.nextRead = time.Now().Add(readPause)
			if !errors.Is(err, errGone) {
				return
			}
		}
	}
}

// Known maps each group's values to their names, but for those that a locked keychain
// withholds. It includes those that were replaced, which a live run still has.
func (v *Vault) Known() (map[string]map[string]string, error) {
	all, err := v.index()
	if err != nil {
		return nil, err
	}
	v.readKeychain(all)
	for group, values := range all.inFile() {
		for name, value := range values {
			v.see(group, name, *value)
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	known := map[string]map[string]string{}
	for group, names := range v.seen {
		known[group] = maps.Clone(names)
	}
	return known, nil
}

// AdminToken returns the token in server.json, or "" while there is none.
func (v *Vault) AdminToken() string {
	server, _ := v.dir.Server()
	return server.Token
}

// Storage says where values are kept.
type Storage struct {
	Place   Place  `json:"place" except:"missing" doc:"Where a new value goes."`
	Warning string `json:"warning" doc:"Set if values are or would be in a file, or the keychain does not answer."`
}

// Storage asks whether there is a keychain.
func (v *Vault) Storage() (Storage, error) {
	path := v.dir.Path(indexFile)
	switch err := v.keychain.find(); {
	case noKeychain(err):
		return Storage{InFile, fmt.Sprintf("Secrets are kept unencrypted in %s, which only you can read, since %v.", path, err)}, nil
	case err != nil:
		return Storage{InKeychain, fmt.Sprintf("Secrets cannot be stored or read: %v.", err)}, nil
	}
	all, err := v.index()
	if len(all.inFile()) > 0 {
		return Storage{InKeychain, fmt.Sprintf("Some secrets are still unencrypted in %s. They move to the keychain when Agentco starts with it unlocked.", path)}, err
	}
	return Storage{Place: InKeychain}, err
}

// inFile returns the values that are not in the keychain, by group.
func (all index) inFile() map[string]Changes {
	groups := map[string]Changes{}
	for group, entries := range all {
		for name, e := range entries {
			if e.accounts != nil {
				continue
			}
			if groups[group] == nil {
				groups[group] = Changes{}
			}
			groups[group][name] = &e.value
		}
	}
	return groups
}
