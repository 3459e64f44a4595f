import type { Schemas, Task } from "@/api/records";
import { Field, Input, TextArea } from "@/ui/Field";
import { PriorityPicker } from "./Priority";
import { AgentPicker, WorkspacePicker } from "./pickers";

export type TaskDraft = Schemas["TaskFields"];

export function readTaskFields(field: (name: string) => string): TaskDraft {
  return {
    title: field("title"),
    description: field("description"),
    assigneeAgentId: field("assigneeAgentId") || null,
    workspaceId: field("workspaceId") || null,
    priority: field("priority") as Task["priority"],
  };
}

export function TaskFields({ task }: { task: TaskDraft }) {
  return (
    <>
      <Field label="Title">
        <Input name="title" required autoFocus placeholder="What should be done?" defaultValue={task.title} />
      </Field>
      <Field label="Description">
        <TextArea
          name="description"
          rows={6}
          placeholder="Context and details, in Markdown"
          defaultValue={task.description}
        />
      </Field>
      <div className="grid grid-cols-3 gap-3">
        <Field label="Assignee">
          <AgentPicker name="assigneeAgentId" none="Nobody yet" defaultValue={task.assigneeAgentId} />
        </Field>
        <Field label="Workspace">
          <WorkspacePicker name="workspaceId" none="Automatic" defaultValue={task.workspaceId} />
        </Field>
        <Field label="Priority">
          <PriorityPicker name="priority" defaultValue={task.priority ?? "medium"} />
        </Field>
      </div>
    </>
  );
}
