// Package model has the records, their statuses and errors, their validation, and
// the decisions about them. It has no SQL and no driver.
//
// A record such as Task is what the API returns. It embeds the fields that a person may
// set, TaskFields, whose tags describe them in the OpenAPI document.
// A status is a string type that is marked as an enumeration (enum.go).
//
// The state machine is a few pure functions from facts to an outcome, each with a table test:
//
//   - stage.go: the stages of an operation, and what follows each
//   - run_outcome.go: what the end of a run does to its task
//   - review_decision.go: what follows a review
//   - waiting.go: what a task waits for, given the obstacles that db/task_waiting.go finds
//   - budget_decision.go: what a budget's spend leads to
package model
