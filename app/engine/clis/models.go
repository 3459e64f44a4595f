package clis

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

const (
	listTimeout = time.Minute
	// listLife is how long a list of models holds, unless the program or its environment changes, or someone asks for a check.
	listLife = time.Hour
)

// modelList is the answer of a CLI that has been asked for its models.
type modelList struct {
	program connectors.Program
	at      time.Time
	done    chan struct{}
	models  []connectors.Model
	err     error
}

// Models returns the models that a connector's CLI offers. There are none where each agent brings its own command.
func (r *Registry) Models(ctx context.Context, id string) (model.List[connectors.Model], error) {
	list := model.List[connectors.Model]{Items: []connectors.Model{}}
	c, err := r.store.Connector(ctx, id)
	if err != nil {
		return list, err
	}
	connector, _ := catalog.Find(c.Kind)
	lister, ok := connector.(connectors.ModelLister)
	if !ok {
		return list, nil
	}
	launch, err := r.Launch(c, nil, "")
	if missing, ok := errors.AsType[*MissingError](err); ok {
		return list, model.Errorf(model.Conflict, "%s", missing.Error())
	}
	if err != nil {
		return list, err
	}
	known := r.listModels(c.ID, lister, launch.Program)
	select {
	case <-known.done:
	case <-ctx.Done():
		return list, ctx.Err()
	}
	if known.err != nil {
		// What a CLI prints may have one of its keys in it.
		cause := worker.NewRedactor(launch.Secrets).Replace(known.err.Error())
		return list, model.Errorf(model.Conflict, `%s did not list its models: %s. "agentco connector check %s" says whether it is ready.`, c.Name, cause, c.ID)
	}
	for _, m := range known.models {
		m.Efforts = append([]string{}, m.Efforts...)
		list.Items = append(list.Items, m)
	}
	return list, nil
}

// listModels returns the list of a program, and asks for one if there is none. Those who ask meanwhile
// share that answer. A failure is not kept.
func (r *Registry) listModels(id string, lister connectors.ModelLister, program connectors.Program) *modelList {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.modelLists[id]
	if known != nil && known.program.Path == program.Path && slices.Equal(known.program.Env, program.Env) && time.Since(known.at) < listLife {
		return known
	}
	known = &modelList{program: program, at: time.Now(), done: make(chan struct{})}
	r.modelLists[id] = known
	go func() {
		defer close(known.done)
		known.models, known.err = r.askForModels(lister, program)
		r.mu.Lock()
		defer r.mu.Unlock()
		if known.err != nil && r.modelLists[id] == known {
			delete(r.modelLists, id)
		}
	}()
	return known
}

func (r *Registry) askForModels(lister connectors.ModelLister, program connectors.Program) ([]connectors.Model, error) {
	// It is always the same folder, because a CLI may keep a record of each one that it was started in.
	dir := filepath.Join(r.store.Dir(), "empty")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.life, listTimeout)
	defer cancel()
	models, err := lister.Models(ctx, program, dir)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("it gave no answer within a minute")
	}
	return models, err
}
