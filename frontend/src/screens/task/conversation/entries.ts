import type { Approval, Operation, Run, Schemas } from "@/api/records";
import type { Lines } from "@/live/excerpt";
import { type Step, waitingStep } from "@/live/steps";

/** One row of a conversation. */
export type Entry = { key: string; at: string } & (
  | { kind: "request" }
  | { kind: "run"; run: Run; open: boolean }
  | { kind: "earlier" | "later" | "ending"; run: Run }
  | { kind: "step"; run: Run; step: Step; waitsFor?: Approval; cut: boolean }
  | { kind: "comment"; comment: Schemas["Comment"] }
  | { kind: "attachment"; attachment: Schemas["Attachment"] }
  | { kind: "approval"; approval: Approval }
  | { kind: "submission"; submission: Schemas["Submission"] }
  | { kind: "review"; review: Schemas["Review"] }
  | { kind: "merge"; operation: Operation }
);

/** All that has happened on a task. */
export interface Records {
  /** Oldest first. */
  runs: Run[];
  comments: Schemas["Comment"][];
  attachments: Schemas["Attachment"][];
  approvals: Approval[];
  submissions: Schemas["Submission"][];
  reviews: Schemas["Review"][];
  operations: Operation[];
}

/** Sorts after every time, so that what waits for an answer stays in view. */
const last = "~";

/** The entries that are not part of a run, in their order. */
export function entriesBesideRuns(records: Records) {
  const endOf = (runId: string) => records.runs.find(({ id }) => id === runId)?.endedAt;
  const entries: Entry[] = [];
  for (const attachment of records.attachments) {
    entries.push({ kind: "attachment", key: attachment.id, at: attachment.createdAt, attachment });
  }
  for (const submission of records.submissions) {
    entries.push({
      kind: "submission",
      key: submission.id,
      at: endOf(submission.runId) ?? submission.updatedAt,
      submission,
    });
  }
  for (const review of records.reviews) {
    entries.push({ kind: "review", key: review.id, at: review.status === "running" ? last : review.updatedAt, review });
  }
  for (const operation of records.operations) {
    const ended = operation.status !== "running" && operation.status !== "stopping";
    if (ended && (operation.kind === "merge" || operation.kind === "revert")) {
      entries.push({ kind: "merge", key: operation.id, at: operation.updatedAt, operation });
    }
  }
  for (const comment of records.comments) {
    entries.push({ kind: "comment", key: comment.id, at: comment.createdAt, comment });
  }
  for (const approval of records.approvals) {
    // A tool call's step says how it went.
    if (approval.status === "pending" || approval.kind !== "tool") {
      entries.push({
        kind: "approval",
        key: approval.id,
        at: approval.status === "pending" ? last : approval.createdAt,
        approval,
      });
    }
  }
  return entries.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
}

/** A run's head, and its steps if it is open and they have been read. */
export function entriesOfRun(run: Run, open: boolean, lines: Lines | undefined, approvals: Approval[]) {
  const entries: Entry[] = [{ kind: "run", key: run.id, at: run.createdAt, run, open }];
  if (open && lines) {
    const pending = approvals.filter(
      ({ kind, status, runId }) => kind === "tool" && status === "pending" && runId === run.id,
    );
    const waiting = new Map(pending.map((approval) => [waitingStep(lines.steps, approval), approval]));
    if (lines.hasEarlier) entries.push({ kind: "earlier", key: `${run.id} earlier`, at: run.createdAt, run });
    for (const step of lines.steps) {
      const { id, at } = step.event;
      entries.push({ kind: "step", key: String(id), at, run, step, waitsFor: waiting.get(step), cut: lines.hasLater });
    }
    if (lines.hasLater) entries.push({ kind: "later", key: `${run.id} later`, at: run.createdAt, run });
  }
  if (run.endedAt && run.reason && run.kind !== "command") {
    entries.push({ kind: "ending", key: `${run.id} ending`, at: run.createdAt, run });
  }
  return entries;
}

/** Puts the other entries between those of the runs, by their times. An approval that its step shows is left out. */
export function interleave(ofRuns: Entry[], others: Entry[]) {
  const shown = new Set(ofRuns.flatMap((entry) => (entry.kind === "step" && entry.waitsFor?.id) || []));
  const rest = others.filter(({ key }) => !shown.has(key));
  const entries: Entry[] = [{ kind: "request", key: "request", at: "" }];
  let next = 0;
  for (const entry of ofRuns) {
    // What began a run can have its very time, and a submission that of the run's last step.
    const comesBefore = ({ at }: Entry) => at < entry.at || (at === entry.at && entry.kind === "run");
    for (let other = rest[next]; other && comesBefore(other); other = rest[++next]) entries.push(other);
    entries.push(entry);
  }
  return entries.concat(rest.slice(next));
}
