// Package workspace does with git what agents' work needs: checkpoints, diffs,
// rewinds, worktrees and merges. Three kinds of repository take part.
//
//   - The person's repository gets a branch for each open task, and the commits
//     that land or are fetched. Nothing else is written there.
//   - The store (store.go) is a workspace's own, in the data folder. It holds the
//     checkpoints, and whatever is worked out on the way to a merge.
//   - Each worktree has a private repository (private.go), which borrows the
//     person's objects. It is the only one that an agent's git writes to.
//
// Agentco's own git reads files with the person's configuration, so their filters
// apply and an agent's settings do not. It enters a private repository only for refs and objects.
//
// A task's change is the way from its base (base.go) to its files, less what was
// provided for it (provided.go). Inspect works that out, and Save commits it and
// shows it on the task's branch. PrepareMerge applies it to the target as a draft,
// Commit turns the draft into the person's history, and Land moves the target.
// For a pull request the target is a remote's branch (remote.go), and Push takes the place of Land (push.go).
//
// A worktree or a throwaway that is done with is kept warm for the next (warm.go).
//
// guard.go says what a sandbox shows of all this, and disarms what it leaves.
//
// Every dir may be the top of a work tree or a folder below it. Paths that go in
// and out are relative to dir, with slashes.
package workspace
