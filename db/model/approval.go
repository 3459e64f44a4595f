package model

// ApprovalKind says what the person is asked.
//
//agentco:enum
type ApprovalKind string

// The kinds of approval.
const (
	ApprovalQuestion     ApprovalKind = "question"
	ApprovalHire         ApprovalKind = "hire"
	ApprovalPlan         ApprovalKind = "plan"
	ApprovalResume       ApprovalKind = "resume"
	ApprovalBudget       ApprovalKind = "budget"
	ApprovalTool         ApprovalKind = "tool"
	ApprovalConversation ApprovalKind = "conversation"
	ApprovalHost         ApprovalKind = "host"
	ApprovalMoreTasks    ApprovalKind = "more_tasks"
	// ApprovalOutsider has words from GitHub by someone without write access.
	ApprovalOutsider ApprovalKind = "outsider"
	// These tell of something that is broken, and are withdrawn when it is mended.
	ApprovalConnector ApprovalKind = "connector"
	ApprovalTarget    ApprovalKind = "target"
	ApprovalGitHub    ApprovalKind = "github"
)

// ApprovalStatus says whether the person has answered, and how.
//
//agentco:enum
type ApprovalStatus string

// The statuses of an approval. One is withdrawn when its answer could no longer change anything.
const (
	ApprovalPending   ApprovalStatus = "pending"
	ApprovalApproved  ApprovalStatus = "approved"
	ApprovalDenied    ApprovalStatus = "denied"
	ApprovalWithdrawn ApprovalStatus = "withdrawn"
)

// Approval is something that only the person may decide.
type Approval struct {
	Record
	CompanyID string         `json:"companyId"`
	Kind      ApprovalKind   `json:"kind"`
	Status    ApprovalStatus `json:"status"`
	TaskID    *string        `json:"taskId"`
	TaskKey   *string        `json:"taskKey"`
	RunID     *string        `json:"runId" doc:"The run that asked."`
	AgentID   *string        `json:"agentId" doc:"The agent that asked; null if Agentco itself did."`
	AgentName string         `json:"agentName"`
	SubjectID string         `json:"subjectId" doc:"The agent to hire or to resume with, the owner of the budget, the callId of the tool call, the task or channel of the conversation, the workspace of a host or a broken target, the connector, the host or workspace that GitHub fails for, or the task that more tasks are made from."`
	Title     string         `json:"title"`
	Body      string         `json:"body" doc:"Markdown, but plain text for a tool call."`
	Details   Payload        `json:"details,omitempty" doc:"A question's options, a tool call's input, a budget's figures, a host."`
	Always    bool           `json:"always" doc:"Set if the tool call or the host was allowed from now on."`
	Answer    string         `json:"answer" doc:"What the person wrote."`
	HoldsTask bool           `json:"-"`
}

func (a Approval) About() Event {
	return Event{CompanyID: &a.CompanyID, TaskID: a.TaskID, Data: PayloadOf(Transition{Status: string(a.Status), Reason: string(a.Kind)})}
}

// ApprovalFilter narrows a list of approvals. Empty fields match everything.
type ApprovalFilter struct {
	Status        ApprovalStatus
	Kind          ApprovalKind
	TaskID, RunID string
}

// AskedBy returns an approval of a kind that a run asks for.
func AskedBy(run Run, kind ApprovalKind) Approval {
	return Approval{
		CompanyID: run.CompanyID, Kind: kind, TaskID: OrNil(run.TaskID), RunID: &run.ID, AgentID: run.AgentID, AgentName: run.AgentName,
		HoldsTask: run.Step == StepWork,
	}
}

// Decision is the person's choice.
//
//agentco:enum
type Decision string

// The decisions.
const (
	DecisionApprove Decision = "approve"
	DecisionAlways  Decision = "always"
	DecisionDeny    Decision = "deny"
)

// Answer is the person's reply to an approval.
type Answer struct {
	Decision Decision `json:"decision" doc:"approve also answers a question, allows a tool call once, and allows a host for the tasks that asked. always allows the call for this agent from now on, or adds the host to its workspace, which takes the admin scope."`
	Text     string   `json:"text,omitempty" text:"prose" doc:"The answer to a question, or a reason. The agent is told."`
	Amount   *float64 `json:"amount,omitempty" doc:"For a budget: the new limit, instead of the one proposed."`
}

func (answer Answer) Check(a Approval) error {
	switch {
	case a.Status != ApprovalPending:
		return Errorf(Conflict, "%q is no longer open: it was %s.", a.Title, a.Status)
	case answer.Decision == DecisionAlways && a.Kind != ApprovalTool && a.Kind != ApprovalHost:
		return Errorf(Invalid, "decision is always, which is only for a tool call or a host. Use approve or deny.")
	case answer.Decision == DecisionAlways && a.Kind == ApprovalHost && a.SubjectID == "":
		return Errorf(Invalid, "decision is always, and this run had no workspace to keep the host in. Use approve or deny.")
	case answer.Amount != nil && a.Kind != ApprovalBudget:
		return Errorf(Invalid, "amount is only for a budget.")
	case answer.Decision == DecisionApprove && a.Kind == ApprovalQuestion && answer.Text == "":
		return ErrorAt("text", "is required.",
			Errorf(Invalid, "text is required: it is the answer to the question. To leave it unanswered, deny it."))
	}
	return CheckEnum("decision", answer.Decision)
}

// Verdict is one word for how an approval was answered.
func (a Approval) Verdict() string {
	switch {
	case a.Kind == ApprovalQuestion && a.Status == ApprovalApproved:
		return "Answered"
	case a.Kind == ApprovalQuestion:
		return "Not answered"
	case a.Status == ApprovalApproved:
		return "Approved"
	default:
		return "Denied"
	}
}

func PlanOf(run Run, plan string) Approval {
	a := AskedBy(run, ApprovalPlan)
	a.Title, a.Body = "The plan for "+run.TaskKey, plan
	return a
}

// BrokenTarget is the details of an approval of the kind target.
type BrokenTarget struct {
	Target  string `json:"target"`
	Commit  string `json:"commit"`
	Command string `json:"command"`
}

// TargetApproval returns the inbox item for a target on which a run has failed.
func TargetApproval(run Run, target, commit, evidence string) Approval {
	what := map[Step]string{StepSetup: "set-up", StepCheck: "check"}[run.Step]
	return Approval{
		CompanyID: run.CompanyID, Kind: ApprovalTarget, RunID: &run.ID, SubjectID: OrZero(run.WorkspaceID), Details: PayloadOf(BrokenTarget{target, commit, run.Command}),
		Title: Headline(target + " fails its " + what + " by itself"),
		Body: "No task is to blame, so the merges that fail there wait, and go on when it is mended. Approve to try them now, or deny to send their work back to its agents.\n\n" +
			Indented(run.Command) + "\n\nIt ended like this:\n\n" + Indented(evidence),
	}
}
