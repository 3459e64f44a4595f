package model

// Metrics are the numbers by which all companies together are monitored.
type Metrics struct {
	// Ended counts the runs that ever ended, by status. It is read from the
	// event log, so removing a task takes nothing from it.
	Ended map[RunStatus]int64 `db:"-"`
	// LastEvent is the event up to which Ended counts.
	LastEvent int64

	LiveRuns, Queued, PendingApprovals int64
	SpentMicroUSD                      int64 `db:"spent_micro_usd"`
	SpentTokens, UnpricedRuns          int64
}

// Summary is a company in numbers.
type Summary struct {
	Tasks TaskCounts `json:"tasks"`
	Days  []Day      `json:"days" doc:"Oldest first, and ending with today."`
}

// TaskCounts are the tasks of each status.
type TaskCounts struct {
	Backlog    int `json:"backlog"`
	Todo       int `json:"todo"`
	InProgress int `json:"in_progress"`
	InReview   int `json:"in_review"`
	Blocked    int `json:"blocked"`
	Done       int `json:"done"`
	Cancelled  int `json:"cancelled"`
}

// Day sums up the agents' runs that began on one day. A command that fails is a verdict, and is left out.
// A run that has been removed still counts in what was spent.
type Day struct {
	Date        string   `json:"date" format:"date"`
	Live        int      `json:"live"`
	Succeeded   int      `json:"succeeded"`
	Failed      int      `json:"failed"`
	Stopped     int      `json:"stopped"`
	Expired     int      `json:"expired"`
	Interrupted int      `json:"interrupted"`
	Tokens      int64    `json:"tokens" doc:"The input and output tokens that were reported."`
	CostUSD     *float64 `json:"costUsd" doc:"The sum of the costs that were reported or estimated; null if none was."`
	Estimated   int      `json:"estimated" doc:"Runs whose cost comes from the price table."`
	Unpriced    int      `json:"unpriced" doc:"Runs whose cost is unknown, and so is missing from costUsd."`
}
