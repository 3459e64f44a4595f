package model

import (
	"fmt"
	"strings"
)

// Artifact is something that a piece of work made.
type Artifact struct {
	Path        string `json:"path,omitempty" text:"line" doc:"A file or folder, relative to the folder of the work. It becomes an attachment, also if git ignores it. A folder is zipped, without .git and .env files."`
	URL         string `json:"url,omitempty" text:"line" doc:"Or an http or https address."`
	Description string `json:"description,omitempty" text:"line"`
}

// SubmissionFields are what a run says of its work.
type SubmissionFields struct {
	Summary          string             `json:"summary" text:"document"`
	CommitMessage    string             `json:"commitMessage" text:"own" required:"false" doc:"For the commit that lands, in the repository's style. By default the message of the agent's only commit, or else the task's title."`
	PullRequestTitle string             `json:"pullRequestTitle" text:"line" required:"false" doc:"For a task that is delivered by pull request. By default the task's title."`
	PullRequestBody  string             `json:"pullRequestBody" text:"own" required:"false" doc:"Markdown that follows the repository's template. By default the summary. The criteria and the issue are added."`
	Artifacts        JSONList[Artifact] `json:"artifacts" required:"false" maxItems:"200"`
}

// Submission is a work run's result.
type Submission struct {
	Record
	SubmissionFields
	CompanyID    string  `json:"companyId"`
	TaskID       string  `json:"taskId"`
	RunID        string  `json:"runId"`
	AgentName    string  `json:"agentName"`
	FromLastText bool    `json:"fromLastText" doc:"A CLI agent did not submit, and the summary is its last text."`
	Notes        Strings `json:"notes" doc:"What the person should know before the accept, such as work that does not land. Set when its run has ended."`
	Checkpoint   string  `json:"checkpoint" doc:"The id of the checkpoint that holds this work; empty without git, and until its run has ended."`
}

// maxCommitMessage is in bytes.
const maxCommitMessage = 20_000

func CheckCommitMessage(field string, message *string) error {
	*message = strings.TrimSpace(strings.ReplaceAll(*message, "\r\n", "\n"))
	if len(*message) > maxCommitMessage {
		return ErrorAt(field, fmt.Sprintf("is longer than the limit of %d bytes.", maxCommitMessage),
			Errorf(TooLarge, "%s is longer than the limit of %d bytes for a commit message.", field, maxCommitMessage))
	}
	return nil
}
