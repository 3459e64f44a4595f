package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db"
)

// runTools are those with which a run reads its task and gives its result.
type runTools struct {
	api *client.Client
	// path is the run's in the API.
	path string
}

func (r runTools) addTo(server *sdk.Server) {
	add(server, sdk.Tool{
		Name: "get_task", Annotations: reads(),
		Description: "Read your task as it is now, with its acceptance criteria and comments. " +
			"In a review you also get the submission, and the numbered criteria to judge.",
	}, r.getTask)
	add(server, sdk.Tool{
		Name: "submit_work", Annotations: stores(),
		Description: "Submit the result of your work on the task, once it is finished. A later call replaces an earlier one. Not for reviews.",
	}, r.submitWork)
	add(server, sdk.Tool{
		Name: "report_review", Annotations: stores(),
		Description: "Report your review: in one call, exactly one verdict for each criterion to judge. A later call replaces an earlier one. Only for reviews.",
	}, r.reportReview)
}

type comment struct {
	Author string `json:"authorName"`
	Body   string `json:"body"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Quote  string `json:"quote,omitempty"`
}

// brief is what a model needs of a task, under the API's names.
type brief struct {
	Key         string         `json:"key"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Status      db.TaskStatus  `json:"status"`
	Criteria    []db.Criterion `json:"criteria"`
	Comments    []comment      `json:"comments,omitempty"`

	Submission      *db.SubmissionFields `json:"submission,omitempty"`
	CriteriaToJudge []numbered           `json:"criteriaToJudge,omitempty"`
	CommandResults  []db.Verdict         `json:"commandResults,omitempty"`
}

type numbered struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

func (r runTools) getTask(ctx context.Context, _ struct{}) (any, error) {
	run, err := client.Get[db.Run](ctx, r.api, r.path)
	if err != nil {
		return nil, err
	}
	path := "/tasks/" + run.TaskID
	task, err := client.Get[brief](ctx, r.api, path)
	if err == nil {
		task.Comments, err = client.List[comment](ctx, r.api, path+"/comments")
	}
	if err == nil && run.Step == db.StepReview {
		err = r.addReview(ctx, &task, run)
	}
	return task, err
}

func (r runTools) addReview(ctx context.Context, task *brief, run db.Run) error {
	path := "/tasks/" + run.TaskID
	review, err := find(ctx, r.api, path+"/reviews", func(review db.Review) bool { return review.OperationID == run.OperationID })
	if err != nil {
		return err
	}
	for _, v := range review.Verdicts {
		if v.Command == "" {
			task.CriteriaToJudge = append(task.CriteriaToJudge, numbered{v.Number, v.Text})
		} else {
			task.CommandResults = append(task.CommandResults, v)
		}
	}
	submission, err := find(ctx, r.api, path+"/submissions", func(s db.Submission) bool { return s.ID == review.SubmissionID })
	task.Submission = &submission.SubmissionFields
	return err
}

func find[T any](ctx context.Context, api *client.Client, path string, wanted func(T) bool) (found T, err error) {
	all, err := client.List[T](ctx, api, path)
	if err != nil {
		return found, err
	}
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i], nil
	}
	return found, db.Errorf(db.Stale, "The work that this run reviews has been rewound.")
}

type submission struct {
	Summary   string `json:"summary" jsonschema:"What you did, how you checked it, and what is left."`
	Artifacts []struct {
		Path        string `json:"path,omitempty" jsonschema:"A file or folder, relative to the folder that you work in."`
		URL         string `json:"url,omitempty" jsonschema:"Or an http or https address."`
		Description string `json:"description,omitempty"`
	} `json:"artifacts,omitempty" jsonschema:"What a reviewer should look at."`
}

func (r runTools) submitWork(ctx context.Context, in submission) (any, error) {
	_, err := client.PostRepeatable[db.Submission](ctx, r.api, r.path+"/submission", in)
	return receipt{true}, err
}

type report struct {
	Verdicts []struct {
		Number   int    `json:"number" jsonschema:"The criterion's number."`
		Passed   bool   `json:"passed"`
		Evidence string `json:"evidence" jsonschema:"What shows it: files, lines, behaviour."`
	} `json:"verdicts"`
}

func (r runTools) reportReview(ctx context.Context, in report) (any, error) {
	_, err := client.PostRepeatable[db.Review](ctx, r.api, r.path+"/verdicts", in)
	return receipt{true}, err
}

// receipt spares the model a copy of what it has just written.
type receipt struct {
	Stored bool `json:"stored"`
}
