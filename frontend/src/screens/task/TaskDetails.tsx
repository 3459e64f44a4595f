import { Pencil } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { changesTo } from "@/records/changes";
import { AgentName, WorkspaceName } from "@/records/names";
import { Priority } from "@/records/Priority";
import { readTaskFields, type TaskDraft, TaskFields } from "@/records/TaskFields";
import { Markdown } from "@/text/Markdown";
import { Button } from "@/ui/Button";
import { Fact, Facts, Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";

export function TaskDetails({ task, stale }: { task: Task; stale: boolean }) {
  // The task as it was when the form opened.
  const [editing, setEditing] = useState<Task>();
  const close = () => setEditing(undefined);
  const edit = (
    <Button
      variant="quiet"
      icon={Pencil}
      aria-label="Edit the task"
      disabled={stale}
      onClick={() => setEditing(task)}
    />
  );
  return (
    <>
      <Section title="Task" action={edit}>
        <Facts>
          <Fact label="Status">
            <Status status={task.status} />
          </Fact>
          <Fact label="Assignee">
            <AgentName id={task.assigneeAgentId} none="Unassigned" />
          </Fact>
          <Fact label="Priority">
            <Priority priority={task.priority} />
          </Fact>
          <Fact label="Workspace">
            <WorkspaceName id={task.effectiveWorkspaceId} none="The agent's own folder" />
          </Fact>
          <Fact label="Created">
            <RelativeTime at={task.createdAt} />
          </Fact>
        </Facts>
      </Section>
      {task.description && (
        <Section title="Description">
          <Markdown text={task.description} />
        </Section>
      )}
      {editing && (
        <Dialog title={`Edit ${task.key}`} onClose={close}>
          <Form
            submitLabel="Save"
            submit={(field) =>
              api.PATCH("/tasks/{id}", { ...at(task.id), body: changesTo<TaskDraft>(editing, readTaskFields(field)) })
            }
            onDone={close}
            onCancel={close}
          >
            <TaskFields task={editing} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
