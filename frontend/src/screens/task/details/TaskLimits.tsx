import { useState } from "react";
import { changedFields } from "@/api/changedFields";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { askIfLimitsStopRuns } from "@/records/budget/askIfRunsStop";
import { BudgetLimits } from "@/records/budget/BudgetFields";
import { Spent } from "@/records/budget/Spent";
import { LimitFields, readLimitFields } from "@/records/task/TaskFields";
import { Fact, Facts, Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

export function TaskLimits({ task, stale }: { task: Task; stale: boolean }) {
  const edit = (
    <EditButton name="limits" disabled={stale} dialog={(close) => <LimitsDialog task={task} onClose={close} />} />
  );
  return (
    <Section title="Limits" action={edit}>
      <Facts>
        <Fact label="Budget">
          <BudgetLimits usd={task.budgetUsd} tokens={task.budgetTokens} />
        </Fact>
        {(task.budgetUsd ?? task.budgetTokens) !== null && <Spent ownerId={task.id} />}
        {task.needsPlan && <Fact label="Subtasks">Start once you approve the plan</Fact>}
      </Facts>
    </Section>
  );
}

function LimitsDialog({ task: current, onClose }: { task: Task; onClose(): void }) {
  const [task] = useState(current);
  const submit = async (field: (name: string) => string) => {
    const limits = readLimitFields(field);
    const changes = changedFields<typeof limits>(task, limits);
    await askIfLimitsStopRuns(task.companyId, task.id, changes.budgetUsd, changes.budgetTokens);
    return editTask(task.id, changes);
  };
  return (
    <Dialog title={`Limits of ${task.key}`} onClose={onClose}>
      <Form submitLabel="Save" submit={submit} onDone={onClose} onCancel={onClose}>
        <LimitFields task={task} />
      </Form>
    </Dialog>
  );
}
