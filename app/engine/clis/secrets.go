package clis

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
)

// Secret is a named secret, without its value.
type Secret struct {
	model.Secret
	Place secrets.Place `json:"place" doc:"Where its value is. It is missing if the database came here without secrets.json."`
}

// MaxSecret is the length of the longest value, in bytes.
const MaxSecret = 64 << 10

func checkValue(value string) error {
	if strings.TrimSpace(value) == "" {
		return model.FieldErrorf("value", "is required.")
	}
	return checkPassable("value", value)
}

// checkPassable refuses a value that cannot go into a program's environment.
func checkPassable(what, value string) error {
	switch {
	case len(value) > MaxSecret:
		return model.FieldErrorf(what, "is longer than the limit of %d KB.", MaxSecret>>10)
	case strings.ContainsRune(value, 0):
		return model.FieldErrorf(what, "contains a NUL character, which no program can be given.")
	}
	return nil
}

// Secrets returns a page of the named secrets.
func (r *Registry) Secrets(ctx context.Context, page model.Page) (model.List[Secret], error) {
	stored, err := r.access.Secrets(ctx, page)
	places, unread := r.secrets.Places(secrets.Named)
	list := model.List[Secret]{Items: []Secret{}, Next: stored.Next}
	for _, secret := range stored.Items {
		list.Items = append(list.Items, Secret{secret, cmp.Or(places[secret.Name], secrets.Missing)})
	}
	return list, cmp.Or(err, unread)
}

// Storage says where secrets are kept.
func (r *Registry) Storage() (secrets.Storage, error) { return r.secrets.Storage() }

// CreateSecret stores a value under a new name.
func (r *Registry) CreateSecret(ctx context.Context, name, value string) (Secret, error) {
	if err := cmp.Or(model.CheckSecretName(name), checkValue(value)); err != nil {
		return Secret{}, err
	}
	return r.setSecret(name, &value, func(stored func() error) (model.Secret, error) { return r.access.CreateSecret(ctx, name, stored) })
}

// ReplaceSecret gives a secret a new value. Live runs keep the old one.
func (r *Registry) ReplaceSecret(ctx context.Context, name, value string) (Secret, error) {
	secret, err := r.access.Secret(ctx, name)
	if err != nil {
		return Secret{}, err
	}
	if err := checkValue(value); err != nil {
		return Secret{}, err
	}
	return r.setSecret(secret.Name, &value, func(stored func() error) (model.Secret, error) { return r.access.UpdateSecret(ctx, secret.ID, stored) })
}

// RemoveSecret deletes a secret that is not bound.
func (r *Registry) RemoveSecret(ctx context.Context, name string) error {
	secret, err := r.access.Secret(ctx, name)
	if err != nil {
		return err
	}
	_, err = r.setSecret(secret.Name, nil, func(stored func() error) (model.Secret, error) {
		return secret, r.access.RemoveSecret(ctx, secret.ID, stored)
	})
	return err
}

func (r *Registry) setSecret(name string, value *string, save func(stored func() error) (model.Secret, error)) (secret Secret, err error) {
	err = r.secrets.Change(secrets.Changes{name: value}, func(commit func(string) error) (err error) {
		secret.Secret, err = save(func() error { return commit(secrets.Named) })
		return err
	})
	places, unread := r.secrets.Places(secrets.Named)
	secret.Place = places[name]
	return secret, cmp.Or(err, unread)
}

// Bound returns the variables of an agent or a connector, with their values.
func (r *Registry) Bound(ctx context.Context, holder model.Holder) (map[string]string, error) {
	values, err := r.secrets.Of(holder.ConnectorID)
	if err != nil {
		return nil, err
	}
	bindings, err := r.access.Bindings(ctx, holder)
	if err != nil {
		return values, err
	}
	for _, b := range bindings {
		values[b.Variable], err = r.secrets.Value(secrets.Named, b.Secret)
		if err != nil {
			return values, err
		}
	}
	return values, nil
}
