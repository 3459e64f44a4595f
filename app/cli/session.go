package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

// session is the state of one command.
type session struct {
	ctx context.Context
	out *terminal.Printer
	api *client.Client
	// dir is empty where the environment names the app, as in a run.
	dir home.Dir
	// companyFlag is --company. companyID is the company that the command is
	// about, once that flag or a record that it names has settled it.
	companyFlag, companyID string
	// labels are the names of records, by path: a company and its first channel have one id.
	labels map[string]string
}

// online makes a command of a function that needs the app.
func (s *session) online(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if err := s.connect(); err != nil {
			return err
		}
		return run(args)
	}
}

// connect finds the app, or else starts it.
func (s *session) connect() error {
	err := s.attach()
	if errors.Is(err, client.ErrNoApp) {
		err = s.startInBackground()
	}
	if err != nil {
		return err
	}
	return s.resolveCompanyFlag()
}

func (s *session) startInBackground() error {
	server, err := startApp(s.ctx, s.dir)
	if err != nil {
		return err
	}
	s.api = client.New(server)
	s.out.Remark(`Started Agentco in the background. "agentco shutdown" closes it.`)
	return nil
}

// resolveCompanyFlag sets companyID from --company, if that was given.
func (s *session) resolveCompanyFlag() (err error) {
	if s.companyFlag == "" {
		return nil
	}
	s.companyID, err = s.idOf("company", s.companyFlag)
	return err
}

func startApp(ctx context.Context, dir home.Dir) (home.Server, error) {
	executable, err := os.Executable()
	if err != nil {
		return home.Server{}, err
	}
	return client.StartServe(ctx, dir, executable)
}

// attach finds the app. Inside a run it never fails with ErrNoApp: an app that
// a run started would be ended with that run's processes.
func (s *session) attach() error {
	given, err := givenApp()
	if err != nil || given.Token != "" {
		s.api, s.companyID = client.New(given), os.Getenv("AGENTCO_COMPANY_ID")
		return err
	}
	s.dir, err = home.Default()
	if err != nil {
		return err
	}
	server, err := client.Find(s.ctx, s.dir)
	s.api = client.New(server)
	return err
}

// givenApp returns the app that the environment names, if it does. Half of that is
// refused, since the data folder's token, which would be used instead, can do anything.
func givenApp() (home.Server, error) {
	given := home.Server{URL: os.Getenv("AGENTCO_URL"), Token: os.Getenv("AGENTCO_TOKEN")}
	switch {
	case given.URL != "" && given.Token != "":
	case os.Getenv("AGENTCO_RUN_ID") != "":
		return given, model.Errorf(model.Unauthorized, "Inside a run, a command needs that run's AGENTCO_URL and AGENTCO_TOKEN, and one of them is not set.")
	case given.Token != "":
		return given, model.Errorf(model.Unauthorized, "AGENTCO_TOKEN is set, and AGENTCO_URL is not. Set both to use that token, or neither.")
	}
	return given, nil
}

// absenceTimeout is the default orphan grace, after which no run is left to follow.
const absenceTimeout = 15 * time.Minute

// outlastRestarts makes reads and streams wait for an app that has gone. They
// start none, since someone may have closed it on purpose.
func (s *session) outlastRestarts() {
	if s.dir == "" {
		return
	}
	s.api.Reconnect = func(ctx context.Context) (home.Server, error) {
		if server, err := client.Find(ctx, s.dir); err == nil || ctx.Err() != nil {
			return server, err
		}
		s.out.Remark(`Agentco has gone away; a live run goes on without it. Waiting for it to be started again, as "agentco open" does.`)
		patience, cancel := context.WithTimeout(ctx, absenceTimeout)
		defer cancel()
		server, err := client.Await(patience, s.dir)
		if err != nil {
			if ctx.Err() != nil {
				return server, err
			}
			return server, model.Errorf(model.Unavailable, `Agentco has not come back. "agentco task list" starts it, and shows how the task stands.`)
		}
		s.out.Remark("Agentco is back.")
		return server, nil
	}
}

func (s *session) addCompanyFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar(&s.companyFlag, "company", "", "the `company`, where there are several and nothing else says which")
}
