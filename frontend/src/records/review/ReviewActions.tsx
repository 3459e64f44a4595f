import { Check, CornerUpLeft, RefreshCw } from "lucide-react";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { useStale } from "@/live/connection";
import { AgentName } from "@/records/agent/AgentName";
import { useAgents } from "@/records/agent/queries";
import { SuccessorField, useLacksAgent } from "@/records/agent/successor";
import { RaiseBudgetButton } from "@/records/budget/RaiseBudget";
import { ActionButton } from "@/ui/Action";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { AcceptButton } from "./AcceptButton";
import { PullRequestButton } from "./PullRequestDialog";
import { awaitsGitHub, isPushed } from "./pullRequest";
import { sendBack } from "./unsentComments";

interface Props {
  task: Task;
  stale?: boolean;
}

/** The buttons that accept submitted work or send it back. */
export function Decision({ task, stale }: Props) {
  const outdated = task.reviewStatus === "outdated";
  const suggested = task.status === "in_review" && !task.operationId && !isPushed(task) && !outdated;
  const failed = task.reviewStatus === "failed";
  return (
    <>
      {!awaitsGitHub(task) && (
        <AcceptButton
          task={task}
          offersMessage
          variant={suggested && !failed ? "primary" : "secondary"}
          disabled={stale}
        />
      )}
      <SendBackButton task={task} stale={stale} variant={suggested && failed ? "primary" : "secondary"} />
    </>
  );
}

export function SendBackButton({ task, stale, variant }: Props & { variant: "primary" | "secondary" }) {
  const away = useStale();
  return (
    <DialogButton
      variant={variant}
      icon={CornerUpLeft}
      disabled={stale || away}
      dialog={(close) => <SendBack task={task} onClose={close} />}
    >
      Send back
    </DialogButton>
  );
}

function SendBack({ task, onClose }: { task: Task; onClose(): void }) {
  const agents = useAgents().data;
  const lacksAgent = useLacksAgent(task);
  const send = (field: (name: string) => string) => sendBack(task.id, field("body"), field("agent"));
  const hint = (
    <>
      <AgentName id={lacksAgent ? null : task.assigneeAgentId} none="The agent" /> also gets the failed verdicts and all
      new comments, those on lines included.
    </>
  );
  return (
    <Dialog title={`Send ${task.key} back`} onClose={onClose}>
      <Form draft={`send back ${task.id}`} submitLabel="Send back" submit={send} onDone={onClose} onCancel={onClose}>
        <Field label="Note (optional)" hint={hint}>
          <TextArea autoFocus placeholder="What should change?" name="body" />
        </Field>
        {lacksAgent && <SuccessorField task={task} agents={agents} />}
      </Form>
    </Dialog>
  );
}

export function ReviewAgainButton({ task, stale }: Props) {
  // The raise itself lets a review go on that the budget has cut short.
  if (task.spentBudget) {
    return <RaiseBudgetButton variant="secondary" companyId={task.companyId} budget={task.spentBudget} stale={stale} />;
  }
  return (
    <ActionButton
      variant={task.reviewStatus === "outdated" ? "primary" : "secondary"}
      icon={RefreshCw}
      disabled={stale}
      act={() => api.POST("/tasks/{id}/review", at(task.id))}
    >
      {task.reviewStatus ? "Review again" : "Review now"}
    </ActionButton>
  );
}

export function MarkDoneButton({ task, stale }: Props) {
  return (
    <ActionButton icon={Check} disabled={stale} act={() => editTask(task.id, { status: "done" })}>
      Mark done
    </ActionButton>
  );
}

/** The actions besides Decision, for a task in review while no review or merge is running. */
export function Alternatives({ task, stale }: Props) {
  const { submissionId, criteria, reviewerAgentId, branch, pushes } = task;
  return (
    <>
      {submissionId && (criteria.length > 0 || reviewerAgentId) && <ReviewAgainButton task={task} stale={stale} />}
      {branch && submissionId && !pushes && <PullRequestButton task={task} stale={stale} />}
      {isPushed(task) && <MarkDoneButton task={task} stale={stale} />}
    </>
  );
}
