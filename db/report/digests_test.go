package report_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// backdate moves all that has happened since 2021 to an instant before.
func backdate(f *dbtest.Fixture, to string) {
	f.Tamper("UPDATE spend SET at = '" + to + "' WHERE at > '2021'")
	f.Tamper("UPDATE events SET at = '" + to + "' WHERE at > '2021'; UPDATE document_versions SET created_at = '" + to + "' WHERE created_at > '2021'")
}

func TestEachActiveDayIsDigestedOnceAsItEnded(t *testing.T) {
	f := dbtest.New(t)
	ctx := db.WithActor(t.Context(), model.User)
	work := func(title string, cost *float64, ending model.Ending) model.Task {
		run := f.StartRun(f.NewTask(f.NewWorkspace()))
		dbtest.Must(f.UpdateTask(ctx, run.TaskID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": title})))
		usage := model.Usage{InputTokens: new(int64(100)), OutputTokens: new(int64(20)), CostUSD: cost}
		require.NoError(t, f.Ingest(ctx, run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}, Usage: &usage}))
		return f.End(run, ending)
	}
	done := work("Fix <b>*all*</b> [x](y)", new(0.25), model.Ending{})
	blocked := work("Port the lexer", nil, dbtest.Lost)
	f.AddTask(dbtest.Fields{"title": "Look at this", "status": "in_review"})
	dbtest.Must(f.Library.CreateDocument(ctx, f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Plan"})))
	backdate(f, "2020-03-01T23:30:00.000Z")
	dbtest.Must(f.UpdateTask(ctx, blocked.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"status": "done"})))
	dbtest.Must(f.UpdateTask(ctx, done.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"priority": "low"})))
	backdate(f, "2020-03-09T10:00:00.000Z")

	east := time.FixedZone("", 3600)
	due := dbtest.Must(f.Reports.StoreDigests(ctx, time.Date(2020, 3, 9, 12, 0, 0, 0, east)))
	require.Equal(t, model.Time("2020-03-09T23:00:00.000Z"), model.At(due))
	require.Zero(t, dbtest.Must(f.Reports.StoreDigests(ctx, due.In(east))))
	last := dbtest.Must(f.LastEventID(ctx))
	require.Zero(t, dbtest.Must(f.Reports.StoreDigests(ctx, time.Now().AddDate(0, 0, 7))))
	require.Equal(t, last, dbtest.Must(f.LastEventID(ctx)), "idle days write nothing")

	days := dbtest.Must(f.Reports.Digests(ctx, f.Acme.ID, model.Page{})).Items
	require.Len(t, days, 2)
	require.Equal(t, model.DigestHead{Seq: 2, Date: "2020-03-09", Headline: "1 finished · 1 in review"}, days[0])
	require.Equal(t, `1 finished · 1 in review · 1 blocked · 1 cut short · 2 hired · 1 document written or changed · 2 runs, 240 tokens, $0.25, cost unknown for 1 run

## Finished

- **ACME-1** Fix \<b\>\*all\*\</b\> \[x\](y) (Ada)

## In review

- **ACME-3** Look at this

## Blocked

- **ACME-2** Port the lexer (Ada): The worker is gone.

## Runs cut short

- **ACME-2** The worker is gone.

## Hires

- **Ada**
- **Ada**

## Documents

- **Plan** written by you

## Spend

- **Ada** 1 run, 120 tokens, $0.25
- **Ada** 1 run, 120 tokens, cost unknown for 1 run
`, dbtest.Must(f.Reports.Digest(ctx, f.Acme.ID, "2020-03-02", time.Now())).Body)
	require.Equal(t, []string{"task ACME-2", "digest ", "digest "}, f.Found("lexer"))

	// A move to the west brings back a date that has its digest.
	f.AddTask(dbtest.Fields{"title": "Late", "status": "done"})
	backdate(f, "2020-03-10T01:00:00.000Z")
	require.Zero(t, dbtest.Must(f.Reports.StoreDigests(ctx, time.Date(2020, 3, 12, 0, 0, 0, 0, time.FixedZone("", -8*3600)))))
	require.Contains(t, dbtest.Must(f.Reports.Digest(ctx, f.Acme.ID, "2020-03-10", time.Now())).Body, "**ACME-4** Late")

	for _, date := range []string{"2020-02-30", "03/02/2020", "2999-01-01"} {
		_, err := f.Reports.Digest(ctx, f.Acme.ID, date, time.Now())
		require.Equal(t, model.Invalid, model.CodeOf(err), date)
	}
}

func TestTodaysDigestHasWhatWaitsAndWhatIsLive(t *testing.T) {
	f := dbtest.New(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}}))
	dbtest.Must(f.Ask(db.WithActor(t.Context(), model.AgentActor(*run.AgentID)), run.ID, model.Question{Question: "Which port?"}))
	body := dbtest.Must(f.Reports.Digest(t.Context(), f.Acme.ID, model.Today, time.Now())).Body
	require.Regexp(t, `## Waiting for you\n\n- \*\*Question\*\* .*Which port\? \(ACME-1\)`, body)
	require.Contains(t, body, "- **Ada** 1 run, cost unknown for 1 run")
}

func TestTheDigestAndTheCostsAgreeOnADaysSpend(t *testing.T) {
	f, ctx := dbtest.New(t), t.Context()
	overnight := f.Spend(f.StartRun(f.NewTask(f.NewWorkspace())), 1000, 2)
	backdate(f, "2020-03-01T23:30:00.000Z")
	require.NotContains(t, dbtest.Must(f.Reports.Digest(ctx, f.Acme.ID, "2020-03-01", time.Now().UTC())).Headline, "$")
	f.End(overnight, model.Ending{})
	removed := f.End(f.Spend(f.StartRun(f.NewTask(f.NewWorkspace())), 50, 1), model.Ending{})
	require.NoError(t, f.RemoveTask(ctx, removed.ID))
	backdate(f, "2020-03-02T00:30:00.000Z")

	require.Contains(t, dbtest.Must(f.Reports.Digest(ctx, f.Acme.ID, "2020-03-02", time.Now().UTC())).Headline, "2 runs, 1,050 tokens, $3.00")
	days := dbtest.Must(f.Reports.Costs(ctx, f.Acme.ID, "2020-03-01", "2020-03-02", time.UTC)).Days
	require.Equal(t, []*float64{nil, new(3.0)}, []*float64{days[0].CostUSD, days[1].CostUSD})
}
