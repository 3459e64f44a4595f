// Package secrets keeps the variables that are bound to connectors. They are in
// a file of their own, so that no copy of the database holds one.
package secrets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/agentco/agentco/app/home"
)

// File is a JSON file, mode 0600, that maps each connector's id to its variables.
type File struct {
	path    string
	writing sync.Mutex
}

// In returns the secrets of a data folder.
func In(dir home.Dir) *File { return &File{path: dir.Path("secrets.json")} }

func (f *File) read() (map[string]map[string]string, error) {
	all := map[string]map[string]string{}
	text, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return all, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the connectors' variables from %s: %w", f.path, err)
	}
	return all, nil
}

// Of returns the variables of a connector.
func (f *File) Of(connectorID string) (map[string]string, error) {
	all, err := f.read()
	return all[connectorID], err
}

// Bind sets variables of a connector, and removes those whose value is nil.
func (f *File) Bind(connectorID string, changes map[string]*string) error {
	if len(changes) == 0 {
		return nil
	}
	return f.change(func(all map[string]map[string]string) {
		if all[connectorID] == nil {
			all[connectorID] = map[string]string{}
		}
		for name, value := range changes {
			if value == nil {
				delete(all[connectorID], name)
			} else {
				all[connectorID][name] = *value
			}
		}
	})
}

// Forget removes every variable of a connector.
func (f *File) Forget(connectorID string) error {
	return f.change(func(all map[string]map[string]string) { delete(all, connectorID) })
}

func (f *File) change(edit func(map[string]map[string]string)) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	all, err := f.read()
	if err != nil {
		return err
	}
	edit(all)
	return home.WritePrivate(f.path, all)
}
