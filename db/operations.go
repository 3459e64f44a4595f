package db

import "context"

// OperationStatus says where an operation stands.
type OperationStatus string

// The statuses of an operation.
const (
	OperationRunning   OperationStatus = "running"
	OperationStopping  OperationStatus = "stopping"
	OperationStopped   OperationStatus = "stopped"
	OperationCompleted OperationStatus = "completed"
	OperationFailed    OperationStatus = "failed"
)

// Operation is one go at taking a task through its work.
type Operation struct {
	Record
	CompanyID string          `json:"companyId"`
	TaskID    string          `json:"taskId"`
	Status    OperationStatus `json:"status" enum:"running,stopping,stopped,completed,failed"`
	Epoch     int64           `json:"epoch" doc:"Rises with a stop. A run of an older epoch can no longer decide the outcome."`
	Deadline  *Time           `json:"-"`
}

var operations = table[Operation]{name: "operations", noun: "operation", query: "SELECT r.* FROM operations r"}

// Operation returns one operation.
func (s *Store) Operation(ctx context.Context, id string) (Operation, error) {
	return operations.read(ctx, s, id)
}

// moveOperation gives the operation of a run a status.
func (t *tx) moveOperation(run Run, status OperationStatus, values columns) error {
	if err := operations.update(t, run.OperationID, values.with("status", status)); err != nil {
		return err
	}
	about := run.about()
	about.Data = PayloadOf(transition{Status: string(status)})
	return t.announce("operation", run.OperationID, "updated", "The operation on "+run.TaskKey+" is "+string(status), about)
}
