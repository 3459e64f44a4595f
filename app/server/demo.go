package server

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/demo"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

// demos plays the demo inside this app, as a client of it.
type demos struct {
	Options
	api  *client.Client
	life context.Context //nolint:containedctx // A demo outlives the request that starts it.
	end  context.CancelFunc
}

func newDemos(options Options, access home.Server) *demos {
	life, end := context.WithCancel(context.Background())
	return &demos{Options: options, api: client.New(access), life: life, end: end}
}

func (d *demos) start(ctx context.Context) (model.Company, error) {
	folder := filepath.Join(d.Home.Path("demos"), "tea-shop-"+strings.ToLower(rand.Text()[:6]))
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return model.Company{}, err
	}
	sample, err := demo.SetUp(ctx, d.api, folder, d.Executable)
	if err != nil {
		return model.Company{}, err
	}
	go func() {
		if err := sample.Interrupt(d.life); err != nil && d.life.Err() == nil {
			d.Log.Info("the demo took another course", "cause", err)
		}
	}()
	return sample.Company, nil
}

func (d *demos) close() error {
	d.end()
	return nil
}
