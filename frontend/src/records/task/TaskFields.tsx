import type { ReactNode } from "react";
import { byId } from "@/api/lists";
import type { Schemas, Task } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useAgents } from "@/records/agent/queries";
import { BudgetFields, readBudgetFields } from "@/records/budget/BudgetFields";
import { ModelFields, readModelFields } from "@/records/connector/ModelFields";
import { ProjectPicker } from "@/records/project/ProjectPicker";
import { WorkspacePicker } from "@/records/workspace/WorkspacePicker";
import { CheckField } from "@/ui/CheckField";
import { Field, Input, TextArea } from "@/ui/Field";
import { useDraftChoice } from "@/ui/useDraftField";
import { ChosenTask } from "./ChosenTask";
import { CriteriaFields, readCriteriaFields } from "./CriteriaFields";
import { PriorityPicker } from "./Priority";
import { TaskSearch } from "./TaskSearch";

export type TaskDraft = Schemas["TaskFields"];

export function readTaskFields(field: (name: string) => string): TaskDraft {
  return {
    title: field("title"),
    description: field("description"),
    assigneeAgentId: field("assigneeAgentId") || null,
    workspaceId: field("workspaceId") || null,
    projectId: field("projectId") || null,
    parentId: field("parentId") || null,
    blockerIds: field("blockerIds").split(" ").filter(Boolean),
    priority: field("priority") as Task["priority"],
    baseBranch: field("baseBranch"),
    ...readModelFields(field),
    ...readCriteriaFields(field),
    ...readLimitFields(field),
  };
}

/** children stand below the description. */
export function TaskFields({ task, children }: { task: TaskDraft; children?: ReactNode }) {
  const [assigneeId, setAssigneeId] = useDraftChoice("assigneeAgentId", task.assigneeAgentId ?? "");
  const assignee = byId(useAgents(), assigneeId);
  return (
    <>
      <Field label="Title" hint="Or paste the address of a GitHub issue, to make a task of it.">
        <Input name="title" required autoFocus placeholder="What should be done?" defaultValue={task.title} />
      </Field>
      <Field label="Description">
        <TextArea
          name="description"
          rows={5}
          placeholder="Context and details, in Markdown. Paste or drop images here."
          defaultValue={task.description}
        />
      </Field>
      {children}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Assignee">
          <AgentPicker name="assigneeAgentId" none="Nobody yet" value={assigneeId} onChange={setAssigneeId} />
        </Field>
        <Field label="Priority">
          <PriorityPicker name="priority" defaultValue={task.priority ?? "medium"} />
        </Field>
        <Field label="Project">
          <ProjectPicker name="projectId" none="No project" defaultValue={task.projectId} />
        </Field>
        <Field label="Workspace">
          <WorkspacePicker name="workspaceId" none="Automatic" defaultValue={task.workspaceId} />
        </Field>
        <TaskIds label="Parent" name="parentId" defaultIds={task.parentId ? [task.parentId] : []} />
        <TaskIds label="Blocked by" name="blockerIds" defaultIds={task.blockerIds ?? []} several />
      </div>
      <CriteriaFields task={task} />
      <details>
        <summary className="w-fit font-medium text-sm">Budget and plan</summary>
        <div className="mt-2 flex flex-col gap-3.5">
          <LimitFields task={task} />
        </div>
      </details>
      <details>
        <summary className="w-fit font-medium text-sm">Model and effort</summary>
        <div className="mt-2">
          <ModelFields key={assignee?.connectorId} connectorId={assignee?.connectorId} usual={assignee} />
        </div>
      </details>
      <details>
        <summary className="w-fit font-medium text-sm">Branch</summary>
        <div className="mt-2">
          <BaseBranchField defaultValue={task.baseBranch} />
        </div>
      </details>
    </>
  );
}

export function BaseBranchField({ defaultValue }: { defaultValue?: string }) {
  return (
    <Field label="Base branch" hint="The task starts from it, and is merged into it.">
      <Input name="baseBranch" placeholder="The workspace's" spellCheck={false} defaultValue={defaultValue} />
    </Field>
  );
}

export function readLimitFields(field: (name: string) => string) {
  return { ...readBudgetFields(field), needsPlan: field("needsPlan") === "on" };
}

/** The limits on what a task does without the person: its budget, and whether its plan needs approval. */
export function LimitFields({ task }: { task: TaskDraft }) {
  return (
    <>
      <BudgetFields
        usd={task.budgetUsd}
        tokens={task.budgetTokens}
        hint="For the task with all its subtasks. Work stops when either is spent, until you raise it."
      />
      <CheckField
        name="needsPlan"
        label="Approve the plan first"
        hint="No subtask starts until you have."
        defaultChecked={task.needsPlan}
      />
    </>
  );
}

/** Its value is the ids of the chosen tasks, with spaces between. */
function TaskIds(props: { label: string; name: string; defaultIds: string[]; several?: boolean }) {
  const [ids, setIds] = useDraftChoice(props.name, props.defaultIds);
  return (
    <Field label={props.label}>
      <input type="hidden" name={props.name} value={ids.join(" ")} />
      <div>
        <TaskSearch
          data-field={props.name}
          except={ids}
          onPick={({ id }) => setIds(props.several ? [...ids, id] : [id])}
        />
        {ids.map((id) => (
          <ChosenTask key={id} id={id} onUnlink={() => setIds(ids.filter((other) => other !== id))} />
        ))}
      </div>
    </Field>
  );
}
