import type { Operation, Run } from "@/api/records";

/** What each stage is called in its operation's row, and what its task says meanwhile. */
export const stageWords: Record<Operation["stage"], { name: string; note?: string }> = {
  queued: { name: "in the queue" },
  rollback: { name: "rewinding the last run", note: "Its last run is being rewound." },
  work: { name: "the agent's work" },
  setup: { name: "the set-up command", note: "The set-up command is running." },
  criteria: { name: "the criteria's commands", note: "Its commands are running." },
  review: { name: "the review", note: "Its reviewer is at work." },
  merge: { name: "making the merged result", note: "It is being merged." },
  hooks: { name: "the commit hooks", note: "The commit hooks are running." },
  check: { name: "the check command", note: "The merged result is being checked." },
  commit: {
    name: "making the commit",
    note: "Its commit is being made. If that takes a while, your signing key may be waiting for you.",
  },
  grouped: { name: "in the merge queue", note: "It is in the merge queue." },
  land: { name: "moving the target branch", note: "It is being merged." },
  push_hook: { name: "the push hook", note: "The push hook is running." },
  push: { name: "pushing the branch", note: "It is being pushed for its pull request." },
  target_setup: {
    name: "the set-up on the target",
    note: "A command has failed. It is being tried on the target alone.",
  },
  target_check: {
    name: "the check on the target",
    note: "The check has failed. It is being tried on the target alone.",
  },
};

/** What the run of each step is called, and what it is for. */
export const stepWords: Record<Run["step"], { name: string; purpose: string }> = {
  work: { name: "Run", purpose: "Works on the task" },
  review: { name: "Review", purpose: "Judges the submitted work" },
  reply: { name: "Reply", purpose: "Replies to what it was told" },
  setup: { name: "Set-up", purpose: "Sets up a new working copy" },
  criterion: { name: "Criterion", purpose: "Tests the submitted work" },
  check: { name: "Merge check", purpose: "Checks the result" },
  hooks: { name: "Commit hooks", purpose: "Runs the repository's commit hooks" },
  push_hook: { name: "Push hook", purpose: "Runs the repository's push hook" },
};
