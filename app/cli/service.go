package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/logs"
	"github.com/agentco/agentco/app/server"
	"github.com/agentco/agentco/app/service"
	"github.com/agentco/agentco/db/model"
)

func (s *session) serviceCommand() *cobra.Command {
	var data string
	verb := func(name, short string, run func(service.Service) error) *cobra.Command {
		return &cobra.Command{Use: name, Short: short, Hidden: short == "", Args: takes(0, 0), RunE: func(*cobra.Command, []string) error {
			if data != "" {
				if err := os.Setenv(home.Variable, data); err != nil {
					return err
				}
			}
			if err := s.ownFolder(); err != nil {
				return err
			}
			return run(service.For(s.dir))
		}}
	}
	cmd := group("service", "Keep the app running from login on",
		verb("install", "Start the app now and at each login; it takes over from one that is running", s.installService),
		verb("status", "Say whether the service is installed, and whether it runs", s.showService),
		verb("restart", "Start the service anew, as after an upgrade; live runs go on", s.restartService),
		verb("uninstall", "Close the service's app and remove the service; the data stays", s.uninstallService),
		verb("run", "", s.runService),
		verb("login", "", func(service.Service) error { _, err := client.StartService(s.ctx, s.dir); return err }))
	cmd.Long = "Keep the app running from login on, without a window: a systemd user unit on Linux, a launchd agent on macOS,\n" +
		"and a Run key on Windows. \"agentco shutdown\" closes it until the next command, window or login."
	cmd.PersistentFlags().StringVar(&data, "data", "", "the data folder, for a system that cannot set a variable")
	cmd.Flag("data").Hidden = true
	return cmd
}

func (s *session) installService(svc service.Service) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if err := svc.Install(s.ctx, client.HeadlessBeside(executable)); err != nil {
		return err
	}
	return s.restartService(svc)
}

func (s *session) restartService(svc service.Service) error {
	if !svc.ServesFolder() {
		return model.Errorf(model.NotFound, `No service is installed for %s. "agentco service install" adds it.`, s.dir)
	}
	if err := svc.Check(s.ctx); err != nil {
		return err
	}
	if err := svc.Stop(s.ctx); err != nil {
		return err
	}
	// An open window may have started the service again by now.
	if other, err := client.Find(s.ctx, s.dir); err == nil && other.PID != svc.PID(s.ctx) {
		s.api = client.New(other)
		if err := s.closeApp(); err != nil {
			return err
		}
		s.out.Remark("Closed the Agentco that was running (process %d). The service takes over its runs.", other.PID)
	}
	if _, err := client.StartService(s.ctx, s.dir); err != nil {
		return model.Errorf(model.Unavailable, "The service is installed, but %v", err)
	}
	return s.showService(svc)
}

func (s *session) showService(svc service.Service) error {
	status := record{"installed": svc.ServesFolder(), "running": false, "dataFolder": s.dir, "definition": svc.Location(), "log": logs.Path(s.dir)}
	if !svc.ServesFolder() {
		text := `No service is installed. "agentco service install" adds it.`
		if svc.Installed() {
			text = fmt.Sprintf("The service is installed for another data folder than %s: see %s.", s.dir, svc.Location())
		}
		s.out.Result(status, text)
		return nil
	}
	if err := svc.Check(s.ctx); err != nil {
		return err
	}
	var text string
	switch app, err := client.Find(s.ctx, s.dir); {
	case errors.Is(err, client.ErrNoApp):
		text = `The service is installed, and not running. "agentco service restart" starts it, as does the next command, window or login.`
	case err != nil:
		return err
	case app.PID != svc.PID(s.ctx):
		text = fmt.Sprintf(`The service is installed, and another Agentco (process %d) has the data folder. "agentco service restart" takes over from it.`, app.PID)
	default:
		status["running"], status["pid"], status["url"] = true, app.PID, app.URL
		text = fmt.Sprintf("The service is running (process %d, %s), and starts at each login.", app.PID, app.URL)
	}
	s.out.Result(status, fmt.Sprintf("%s\nDefinition:  %s\nData folder: %s\nLog:         %s", text, svc.Location(), s.dir, status["log"]))
	return nil
}

func (s *session) uninstallService(svc service.Service) error {
	if !svc.Installed() {
		s.out.Result(record{"wasInstalled": false}, "No service is installed.")
		return nil
	}
	if err := svc.Uninstall(s.ctx); err != nil {
		return err
	}
	s.out.Result(record{"wasInstalled": true},
		"The service is removed, and its data stays. Live runs go on for the orphan grace, and the next command or window takes them over.")
	return nil
}

// runService is what the system starts. It exits well if the folder is taken, so that it is not started over and over.
func (s *session) runService(service.Service) error {
	err := home.ErrHeld
	// The log may be that of the app which has the folder.
	if !s.dir.Held() {
		err = s.serveLogged()
	}
	if errors.Is(err, home.ErrHeld) {
		s.out.Remark(`Another Agentco has %s, so the service leaves it to that. "agentco service restart" takes over.`, s.dir)
		return nil
	}
	return err
}

// serveLogged leaves the cause of a failure or a crash where a command that started the service looks for it.
func (s *session) serveLogged() error {
	log, err := client.NewLog(s.dir)
	if err != nil {
		return err
	}
	defer log.Close()
	_ = debug.SetCrashOutput(log, debug.CrashOptions{})
	if err := s.serve(server.DefaultAddr, true); err != nil {
		fmt.Fprintln(log, err)
		return err
	}
	return nil
}
