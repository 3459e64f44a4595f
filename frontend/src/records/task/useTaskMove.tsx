import { useState } from "react";
import { toast } from "sonner";
import type { Task } from "@/api/records";
import { readTask } from "@/api/writes";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { ask } from "@/ui/ask";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { statusLabel } from "@/ui/Status";
import { cancelTask, changeTask } from "./changeTask";
import { isUnderWay, queuesRun, statusAfterMove } from "./effects";
import { finishTask, MergeQuestion } from "./MergeQuestion";
import { waitingText } from "./taskNote";

interface Move {
  task: Task;
  to: Task["status"];
}

async function apply({ task, to }: Move, assigneeAgentId?: string) {
  const { key, waiting } = await changeTask(task, { status: statusAfterMove(to), assigneeAgentId });
  if (to === "in_progress" && waiting && waiting.for !== "slot")
    toast(`${key} cannot start yet. ${waitingText({ waiting })}`);
}

/**
 * Gives a task a status by hand. A move that would stop a run, redo finished work, pass over a merge, or that
 * needs an agent, asks first, for the most part in `question`. A refusal shows as a toast.
 */
export function useTaskMove() {
  const [asked, setAsked] = useState<Move>();
  const move = async ({ id, key }: Task, to: Task["status"]) => {
    try {
      const task = await readTask(id);
      if (task.status === to) return;
      if (to === "cancelled") return await cancelTask(task);
      const redoes = task.status === "done" && queuesRun(task, { status: statusAfterMove(to) });
      const text = `“${task.title}” is done. This reopens it, and queues a new run.`;
      if (redoes && !(await ask(`Run ${task.key} again?`, "Run again", text))) return;
      const needsAgent = to === "in_progress" && !task.assigneeAgentId;
      if (isUnderWay(task) || needsAgent || (to === "done" && task.branch)) setAsked({ task, to });
      else await apply({ task, to });
    } catch (error) {
      toast.error(`${key} was not moved. ${(error as Error).message}`);
    }
  };
  return { move, question: asked && <Question move={asked} onClose={() => setAsked(undefined)} /> };
}

function Question({ move, onClose }: { move: Move; onClose(): void }) {
  const { task, to } = move;
  const starts = to === "in_progress" && !task.assigneeAgentId;
  const unmerged = to === "done" && task.branch !== null;
  if (unmerged && task.status !== "in_progress") {
    return (
      <Dialog title={`Move ${task.key} to Done?`} onClose={onClose}>
        <Form
          submitLabel="Move to Done"
          submit={(field) => finishTask(task, field("merge") === "on")}
          onDone={onClose}
          onCancel={onClose}
        >
          <MergeQuestion tasks={[task]} />
        </Form>
      </Dialog>
    );
  }
  return (
    <Dialog title={`${starts ? "Start" : "Stop"} ${task.key}?`} onClose={onClose}>
      <Form
        submitLabel={starts ? "Start" : "Stop and move"}
        submit={(field) => apply(move, field("agent") || undefined)}
        onDone={onClose}
        onCancel={onClose}
      >
        {starts ? (
          <Field label="Agent" hint="The task starts as soon as this agent and its folder are free.">
            <AgentPicker name="agent" required none="Choose an agent" />
          </Field>
        ) : (
          <p>
            {task.status === "in_progress"
              ? "An agent is working on"
              : `A review or ${task.pushes ? "push" : "merge"} is under way for`}{" "}
            “{task.title}”. Moving it to {statusLabel(to)} stops that
            {statusAfterMove(to) === "todo" && ", and a new run starts"}. The files stay as they are.
          </p>
        )}
        {unmerged && <MergeQuestion tasks={[task]} />}
      </Form>
    </Dialog>
  );
}
