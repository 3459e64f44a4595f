import { toast } from "sonner";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { editTask, removeTask } from "@/api/writes";
import { useTeam } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { useValue, Value } from "@/state/value";
import { Dialog } from "@/ui/Dialog";
import { useTouch } from "@/ui/device";
import { Form } from "@/ui/Form";
import { toastLink } from "@/ui/toastLink";
import { AttachButton } from "./AttachButton";
import { uploadAll, useIncomingFiles } from "./attach";
import { ChosenFiles } from "./ChosenFiles";
import { readTaskFields, type TaskDraft, TaskFields } from "./TaskFields";

const opened = new Value<TaskDraft | undefined>(undefined);

/** By draft, the files that were chosen. A browser cannot store them, so they last until a reload. */
const chosen = new Value<Record<string, File[]>>({});

/** Opens the form from anywhere. A preset field that the form does not show, such as status, is sent as it is. */
export function openNewTask(preset: TaskDraft = {}) {
  opened.set(preset);
}

/** Part of the shell and not lazy, so that nothing typed right after the shortcut is lost. */
export function NewTaskDialog() {
  const preset = useValue(opened);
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
  const draft = `new task in ${preset.parentId ?? company.id}`;
  const files = useValue(chosen)[draft] ?? [];
  const setFiles = (next: File[]) => chosen.set({ ...chosen.get(), [draft]: next });
  const touch = useTouch();
  useIncomingFiles((added) => setFiles([...files, ...added]), true);
  const close = () => opened.set(undefined);
  const finish = () => {
    setFiles([]);
    close();
  };
  const onlyAgent = agents?.length === 1 ? agents[0] : undefined;
  return (
    <Dialog title="New task" onClose={close}>
      <Form
        submitLabel="Create task"
        submit={(field) => createTask(company.id, { ...preset, ...readTaskFields(field) }, files)}
        onCancel={finish}
        draft={draft}
        onDone={({ key }) => {
          finish();
          toast(`Created ${key}`, { action: toastLink("Open", () => navigate(`/tasks/${key}`)) });
        }}
      >
        <TaskFields task={{ assigneeAgentId: onlyAgent?.id, ...preset }}>
          {/* A finger can neither drop a file, nor paste one easily. */}
          {touch && (
            <AttachButton className="-my-3 -ml-2.5 self-start" onChoose={(added) => setFiles([...files, ...added])}>
              Attach a photo or a file
            </AttachButton>
          )}
          <ChosenFiles files={files} onChange={setFiles} />
        </TaskFields>
      </Form>
    </Dialog>
  );
}
