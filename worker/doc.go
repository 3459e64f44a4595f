// Package worker has both sides of a run: the detached process that runs the
// agent, and the Handle through which the app supervises that process. A worker
// never opens the database, so it goes on while the app or the database is away.
//
// The two sides talk through the files of one folder, which folder.go lists. The
// worker holds a flock there while it lives, and appends all that happens to a
// journal (record.go). The app stores that journal, and writes heartbeats, stop
// requests and the person's decisions and comments (permits.go).
//
// The app's side is Pool and Handle. The comment on Handle gives the order of its methods.
//
// The worker's side begins at Main, which reads a Spec from stdin:
//
//   - run.go starts the agent through its connector, and ends it.
//   - run_watch.go enforces the limits in between.
//   - run_events.go takes each event through the cleaner, which removes secrets,
//     and through the output limit, into the journal.
//   - run_sandbox.go puts package sandbox round the agent, and reports what that refuses.
//   - approval_gate.go holds back the tool calls that need the person.
//   - run_comments.go passes on the comments that the person writes during the run.
//
// Both sides use package proctree to find and end the run's processes.
package worker
