import { toast } from "sonner";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { useTeam } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { useValue, Value } from "@/state/value";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { readTaskFields, type TaskDraft, TaskFields } from "./TaskFields";

const draft = new Value<TaskDraft | undefined>(undefined);

/** Opens the form from anywhere. A preset field that the form does not show, such as status, is sent as it is. */
export function openNewTask(preset: TaskDraft = {}) {
  draft.set(preset);
}

/** Part of the shell and not lazy, so that nothing typed right after the shortcut is lost. */
export function NewTaskDialog() {
  const preset = useValue(draft);
  const company = useCompany();
  const [, navigate] = useLocation();
  const agents = useTeam();
  if (!preset) return null;

  const close = () => draft.set(undefined);
  const onlyAgent = agents?.length === 1 ? agents[0] : undefined;
  return (
    <Dialog title="New task" onClose={close}>
      <Form
        submitLabel="Create task"
        submit={(field) =>
          answer(
            api.POST("/companies/{id}/tasks", { ...at(company.id), body: { ...preset, ...readTaskFields(field) } }),
          )
        }
        onCancel={close}
        onDone={({ key }) => {
          close();
          toast(`Created ${key}`, { action: { label: "Open", onClick: () => navigate(`/tasks/${key}`) } });
        }}
      >
        <TaskFields task={{ assigneeAgentId: onlyAgent?.id, ...preset }} />
      </Form>
    </Dialog>
  );
}
