import { useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { editTask, removeTask } from "@/api/writes";
import { useTeam } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { useValue, Value } from "@/state/value";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { toastLink } from "@/ui/toastLink";
import { uploadAll, useIncomingFiles } from "./attach";
import { ChosenFiles } from "./ChosenFiles";
import { readTaskFields, type TaskDraft, TaskFields } from "./TaskFields";

const draft = new Value<TaskDraft | undefined>(undefined);

/** Opens the form from anywhere. A preset field that the form does not show, such as status, is sent as it is. */
export function openNewTask(preset: TaskDraft = {}) {
  draft.set(preset);
}

/** Part of the shell and not lazy, so that nothing typed right after the shortcut is lost. */
export function NewTaskDialog() {
  const preset = useValue(draft);
  return preset && <NewTask preset={preset} />;
}

/** A task with files waits in the backlog until it has them all, since its agent would start at once. */
async function createTask(companyId: string, body: TaskDraft, files: File[]) {
  const add = (body: TaskDraft) => answer(api.POST("/companies/{id}/tasks", { ...at(companyId), body }));
  if (files.length === 0) return add(body);
  const task = await add({ ...body, status: "backlog" });
  try {
    await uploadAll(task.id, files);
    await editTask(task.id, { status: body.status ?? (body.assigneeAgentId ? "todo" : "backlog") });
  } catch (refusal) {
    await removeTask(task.id);
    throw refusal;
  }
  return task;
}

function NewTask({ preset }: { preset: TaskDraft }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const agents = useTeam();
  const [files, setFiles] = useState<File[]>([]);
  useIncomingFiles((added) => setFiles([...files, ...added]), true);
  const close = () => draft.set(undefined);
  const onlyAgent = agents?.length === 1 ? agents[0] : undefined;
  return (
    <Dialog title="New task" onClose={close}>
      <Form
        submitLabel="Create task"
        submit={(field) => createTask(company.id, { ...preset, ...readTaskFields(field) }, files)}
        onCancel={close}
        onDone={({ key }) => {
          close();
          toast(`Created ${key}`, { action: toastLink("Open", () => navigate(`/tasks/${key}`)) });
        }}
      >
        <TaskFields task={{ assigneeAgentId: onlyAgent?.id, ...preset }}>
          <ChosenFiles files={files} onChange={setFiles} />
        </TaskFields>
      </Form>
    </Dialog>
  );
}
