import { useState } from "react";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import type { Budget } from "@/records/budget/amounts";
import { askIfLimitsStopRuns } from "@/records/budget/askIfRunsStop";
import { limitInput, numberOrNull } from "@/records/budget/BudgetFields";
import { useCompany } from "@/records/company/current";
import { TaskSearch } from "@/records/task/TaskSearch";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";

interface LimitsProps {
  scope: Budget["scope"];
  id: string;
  usd: number | null;
  tokens: number | null;
  onClose(): void;
}

export function Limits({ scope, id, onClose, ...limits }: LimitsProps) {
  const [shown] = useState(limits);
  const companyId = useCompany().id;
  const save = async (field: (name: string) => string) => {
    // Only what was changed is sent, so that a raise from elsewhere is not undone.
    const [usd, tokens] = (["usd", "tokens"] as const).map((unit) => {
      const value = numberOrNull(field(unit));
      return value === shown[unit] ? undefined : value;
    });
    await askIfLimitsStopRuns(companyId, id, usd, tokens);
    if (scope === "task")
      return api.PATCH("/tasks/{id}", { ...at(id), body: { budgetUsd: usd, budgetTokens: tokens } });
    const options = { ...at(id), body: { budgetMonthlyUsd: usd, budgetMonthlyTokens: tokens } };
    return scope === "agent" ? api.PATCH("/agents/{id}", options) : api.PATCH("/companies/{id}", options);
  };
  const apiName = scope === "task" ? "budget" : "budgetMonthly";
  const span = scope === "task" ? "in all" : "a month";
  return (
    <div className="pb-1.5">
      <Form<unknown> submitLabel="Save" submit={save} onDone={onClose} onCancel={onClose}>
        <div className="grid grid-cols-2 gap-3">
          <Field label={`Dollars ${span}`} hint="At 100%, live runs are stopped.">
            <Input
              name="usd"
              data-field={`${apiName}Usd`}
              {...limitInput}
              step="any"
              defaultValue={shown.usd ?? ""}
              autoFocus
            />
          </Field>
          <Field label={`Tokens ${span}`} hint="Input and output. This needs no price.">
            <Input name="tokens" data-field={`${apiName}Tokens`} {...limitInput} defaultValue={shown.tokens ?? ""} />
          </Field>
        </div>
      </Form>
    </div>
  );
}

export function TaskBudget({ onClose }: { onClose(): void }) {
  const [task, setTask] = useState<Task>();
  return (
    <Dialog title={task ? `Budget of ${task.key} · ${task.title}` : "Task budget"} onClose={onClose}>
      {task ? (
        <Limits scope="task" id={task.id} usd={task.budgetUsd} tokens={task.budgetTokens} onClose={onClose} />
      ) : (
        <Field label="Task" hint="Its budget also covers its reviews, its subtasks and what it delegates.">
          <TaskSearch except={[]} onPick={setTask} placeholder="Search by key or title" autoFocus />
        </Field>
      )}
    </Dialog>
  );
}
