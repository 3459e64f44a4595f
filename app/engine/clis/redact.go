package clis

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// RedactorOf returns what removes secrets from text that the agents of some runs
// wrote and that passed through no worker, such as a file or its name.
func (r *Registry) RedactorOf(ctx context.Context, runs ...model.Run) (*worker.Redactor, error) {
	holders := map[model.Holder]bool{}
	for _, run := range runs {
		holders[model.Holder{ConnectorID: run.ConnectorID}] = true
		if run.AgentID != nil {
			holders[model.Holder{AgentID: *run.AgentID}] = true
		}
	}
	for holder := range holders {
		if err := r.makeKnown(ctx, holder); err != nil {
			return nil, err
		}
	}
	hidden := map[string]string{}
	if err := r.Hide(hidden); err != nil {
		return nil, err
	}
	return worker.NewRedactor(hidden), nil
}

// makeKnown reads a holder's values, and fails if the keychain withholds one.
// Unlike Bound, it passes over a value that this data folder does not have.
func (r *Registry) makeKnown(ctx context.Context, holder model.Holder) error {
	if _, err := r.secrets.Of(holder.ConnectorID); err != nil {
		return err
	}
	bindings, err := r.access.Bindings(ctx, holder)
	if err != nil {
		return err
	}
	places, err := r.secrets.Places(secrets.Named)
	if err != nil {
		return err
	}
	for _, binding := range bindings {
		if places[binding.Secret] != secrets.InKeychain {
			continue
		}
		if _, err := r.secrets.Value(secrets.Named, binding.Secret); err != nil {
			return err
		}
	}
	return nil
}

// Hide adds to hidden, by name, the values that must not show in a run's output.
// Call it after Bound, which reads the run's own from the keychain. It adds those
// of others too, since an agent or a command may come across them in a file.
func (r *Registry) Hide(hidden map[string]string) error {
	known, err := r.secrets.Known()
	if err != nil {
		return err
	}
	// The named secrets sort first, so a value that is also a variable is called by its own name.
	for _, group := range slices.Sorted(maps.Keys(known)) {
		for _, value := range slices.Sorted(maps.Keys(known[group])) {
			switch name := known[group][value]; {
			case group == secrets.Named:
				hide(hidden, secretsOfNamed(name, value))
			case strings.HasPrefix(group, secrets.WebhookPrefix):
				hide(hidden, secretsOfWebhook(value))
			default:
				hide(hidden, secretsOfConnectorVariable(name, value))
			}
		}
	}
	// The app's own variables count even where no program inherits them: a shell's profile may set them again.
	for _, entry := range slices.Concat(r.Environment(), os.Environ()) {
		name, value, _ := strings.Cut(entry, "=")
		hide(hidden, secretsOfVariable(name, value))
	}
	hide(hidden, []namedValue{{"Agentco token", r.secrets.AdminToken()}})
	return nil
}

// hide adds the values that hidden lacks, and numbers a name that has several.
func hide(hidden map[string]string, found []namedValue) {
	for _, secret := range found {
		if secret.value == "" || slices.Contains(slices.Collect(maps.Values(hidden)), secret.value) {
			continue
		}
		label := secret.name
		for n := 2; hidden[label] != ""; n++ {
			label = fmt.Sprintf("%s %d", secret.name, n)
		}
		hidden[label] = secret.value
	}
}
