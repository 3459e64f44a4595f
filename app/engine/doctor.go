package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
)

// Verdict is the result of a check.
//
//agentco:enum
type Verdict string

// The verdicts. Only Fail means that something is broken.
const (
	Pass Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is one line of a Report.
type Check struct {
	Name       string  `json:"name"`
	Status     Verdict `json:"status"`
	Detail     string  `json:"detail"`
	Repairable bool    `json:"repairable,omitempty" doc:"POST /doctor, which is doctor --fix, repairs it."`
}

// Report is the state of the app and of the CLIs around it.
type Report struct {
	OK       bool     `json:"ok" doc:"False if any check failed."`
	Checks   []Check  `json:"checks"`
	Recovery Recovery `json:"recovery"`
	Repairs  []string `json:"repairs,omitempty" doc:"What was repaired before these checks."`
}

func (r *Report) add(name string, status Verdict, format string, args ...any) {
	r.Checks = append(r.Checks, Check{Name: name, Status: status, Detail: fmt.Sprintf(format, args...)})
	r.OK = r.OK && status != Fail
}

func (r *Report) addFinding(name string, status Verdict, repairable bool, detail string) {
	r.add(name, status, "%s", detail)
	r.Checks[len(r.Checks)-1].Repairable = repairable
}

// addPass adds a check that passed, unless there are findings by that name.
func (r *Report) addPass(name, detail string) {
	if !slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Name == name }) {
		r.add(name, Pass, "%s", detail)
	}
}

// Doctor checks the records, the workers and the CLIs. callerKeys names the
// providers' variables that the caller has set, which the app may not have.
func (e *Engine) Doctor(ctx context.Context, callerKeys []string) (Report, error) {
	report := Report{OK: true}
	report.add("data folder", Pass, "%s", e.Home)
	if err := e.checkState(ctx, &report); err != nil {
		return report, err
	}
	counts := e.Recovered()
	report.Recovery = counts
	report.add("recovery", Pass, "Since the app started: %d interrupted, %d adopted, %d finished in its absence, %d queued again.",
		counts.Interrupted, counts.Adopted, counts.Finished, counts.Requeued)
	bound, err := e.checkSecrets(ctx, &report)
	if err != nil {
		return report, err
	}
	return report, e.checkTools(ctx, &report, callerKeys, bound)
}

func (e *Engine) checkState(ctx context.Context, report *Report) error {
	faults, err := e.Health.Faults(ctx)
	if err != nil {
		return err
	}
	for _, fault := range faults {
		report.addFinding("records", Fail, fault.Repairable(), fault.Text)
	}
	report.addPass("records", "The database is sound, and every checkout and lock names a live run.")
	if err := e.checkWorkers(ctx, report); err != nil {
		return err
	}
	report.addPass("workers", "Every live run has a live worker.")
	folderProblems, err := e.folderProblems(ctx)
	for _, folderProblem := range folderProblems {
		report.addFinding("files", Warn, true, folderProblem.found)
	}
	report.addPass("files", "No file is left over, missing or open to other users.")
	return err
}

// checkSecrets returns the variables that named secrets are bound to.
func (e *Engine) checkSecrets(ctx context.Context, report *Report) (bound []string, err error) {
	storage, err := e.CLIs.Storage()
	if err != nil {
		return nil, err
	}
	if storage.Warning != "" {
		report.add("secrets", Warn, "%s", storage.Warning)
	} else {
		report.add("secrets", Pass, "Secrets are kept in the system keychain.")
	}
	all, err := model.All(func(page model.Page) (model.List[clis.Secret], error) { return e.CLIs.Secrets(ctx, page) })
	for _, secret := range all {
		if secret.Place == secrets.Missing {
			report.add("secrets", Warn, "Secret %s has no value in this data folder. Run: agentco secret set %[1]s", secret.Name)
		}
		for _, binding := range secret.Bindings {
			bound = append(bound, binding.Variable)
		}
	}
	return bound, err
}

// checkWorkers gives a run that is just ending the time to do so.
func (e *Engine) checkWorkers(ctx context.Context, report *Report) error {
	live, err := e.Store.LiveRuns(ctx)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(3 * time.Second)
	for _, run := range live {
		for run.Status == model.RunRunning && !e.pool.Handle(run.ID, run.Attempt).Alive() {
			if time.Now().After(deadline) {
				_, supervised := e.supervised.Load(run.ID)
				detail := fmt.Sprintf("The run on %s is %s without a worker.", run.TaskKey, run.Status)
				if supervised {
					detail += " The app's log says why it cannot be ended."
				}
				report.addFinding("workers", Fail, !supervised, detail)
				break
			}
			time.Sleep(20 * time.Millisecond)
			run, err = e.Store.Run(ctx, run.ID)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
