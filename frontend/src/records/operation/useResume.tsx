import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, at } from "@/api/client";
import { Problem } from "@/api/problem";
import { taskQuery } from "@/api/queries";
import type { Operation, Task } from "@/api/records";
import { resumeTask } from "@/api/writes";
import { useLacksAgent } from "@/records/agent/successor";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { DeadlineField, readDeadline } from "./DeadlineField";

/**
 * `resume` asks whether to resume an operation, in the dialog `question`. Render that outside the list: a row that
 * is pushed out of view is unmounted, and would take the dialog with it.
 */
export function useResume() {
  const [asked, resume] = useState<Operation>();
  return { resume, question: asked && <Question operation={asked} onClose={() => resume(undefined)} /> };
}

function Question({ operation, onClose }: { operation: Operation; onClose(): void }) {
  const { id, kind, taskId, taskKey, deadline } = operation;
  const name = operation.pushes ? "push" : kind;
  const [unsafe, setUnsafe] = useState<Problem>();
  const task = useQuery(taskQuery(taskId));
  const overdue = deadline !== null && Date.parse(deadline) <= Date.now();
  const resume = async (field: (name: string) => string) => {
    try {
      await api.POST("/operations/{id}/resume", { ...at(id), body: { deadline: readDeadline(field) } });
      onClose();
    } catch (refusal) {
      if (!(refusal instanceof Problem && refusal.code === "resume_not_safe")) throw refusal;
      setUnsafe(refusal);
    }
  };
  return (
    <Dialog title={`Resume the ${name} of ${taskKey}`} onClose={onClose}>
      {unsafe ? (
        <Loaded what="the task" query={task}>
          {(task) => <ResumeTask task={task} why={unsafe.message} onClose={onClose} />}
        </Loaded>
      ) : (
        <Form submitLabel="Resume" submit={resume} onCancel={onClose}>
          <p>
            {kind === "merge"
              ? `The ${name} starts over, with the branch and its target as they are now.`
              : "It goes on from where it ended. Work that was submitted is not done again."}
            {overdue && " Its deadline has passed, so it needs a new one."}
          </p>
          <DeadlineField required={overdue} empty={deadline && !overdue ? "As before" : "None"} />
        </Form>
      )}
    </Dialog>
  );
}

/** A task that could not start as it is leads to its page, whose main button mends that. */
function ResumeTask({ task, why, onClose }: { task: Task; why: string; onClose(): void }) {
  const [, navigate] = useLocation();
  const need = useLacksAgent(task) ? "another agent" : task.spentBudget && "a higher budget";
  const submit = async () => {
    if (need) navigate(`/tasks/${task.key}`);
    else await resumeTask(task.id);
  };
  return (
    <Form submitLabel={need ? "Open the task" : "Resume the task"} submit={submit} onDone={onClose} onCancel={onClose}>
      <Notice tone="warn">{why}</Notice>
      <p className="text-muted">{need ? `For that, it needs ${need}.` : "That is a new job, with no deadline."}</p>
    </Form>
  );
}
