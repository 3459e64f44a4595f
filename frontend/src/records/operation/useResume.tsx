import { useState } from "react";
import { api, at } from "@/api/client";
import { Problem } from "@/api/problem";
import type { Operation } from "@/api/records";
import { resumeTask } from "@/api/writes";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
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
        <Form submitLabel="Resume the task" submit={() => resumeTask(taskId)} onDone={onClose} onCancel={onClose}>
          <Notice tone="warn">{unsafe.message}</Notice>
          <p className="text-muted">That is a new job, with no deadline.</p>
        </Form>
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
