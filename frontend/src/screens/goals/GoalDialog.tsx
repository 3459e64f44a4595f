import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Goal, Schemas } from "@/api/records";
import { readTask } from "@/api/writes";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useCompany } from "@/records/company/current";
import { GoalPicker } from "@/records/goal/GoalPicker";
import { costOfCancelling } from "@/records/task/changeTask";
import { ask } from "@/ui/ask";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { StatusField } from "@/ui/StatusField";

interface Props {
  goal?: Goal;
  /** Where a new goal goes. */
  parentId?: string;
  onClose(): void;
}

/** Cancelling a goal cancels its planning task. A no is thrown, so that the form stays. */
async function askIfWorkEnds({ title, taskId }: Goal) {
  if (!taskId) return;
  const task = await readTask(taskId);
  const sentences = await costOfCancelling(task);
  if (sentences.length === 0) return;
  const text = `Its planning task ${task.key} is cancelled with it. ${sentences.join(" ")}`;
  if (!(await ask(`Cancel ${title}?`, "Cancel the goal", text))) throw new Error("Nothing was saved.");
}

/** Edits a goal, or without one adds one. */
export function GoalDialog({ goal, parentId, onClose }: Props) {
  const company = useCompany();
  const submit = async (field: (name: string) => string) => {
    const body: Schemas["GoalFields"] = {
      title: field("title"),
      description: field("description"),
      parentId: field("parentId") || null,
      ownerAgentId: field("ownerAgentId") || null,
      status: field("status") as Goal["status"],
    };
    if (goal && goal.status !== "cancelled" && body.status === "cancelled") await askIfWorkEnds(goal);
    return goal
      ? api.PATCH("/goals/{id}", { ...at(goal.id), body: changedFields<typeof body>(goal, body) })
      : api.POST("/companies/{id}/goals", { ...at(company.id), body });
  };
  return (
    <Dialog title={goal ? "Edit goal" : "New goal"} onClose={onClose}>
      <Form
        draft={`goal ${goal?.id ?? `in ${parentId ?? company.id}`}`}
        submitLabel={goal ? "Save" : "Add goal"}
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Title">
          <Input name="title" required autoFocus placeholder="What should be achieved?" defaultValue={goal?.title} />
        </Field>
        <Field label="Description">
          <TextArea name="description" placeholder="Why it matters, in Markdown" defaultValue={goal?.description} />
        </Field>
        <div className="grid grid-cols-2 sm:grid-cols-3 gap-3">
          <Field label="Part of">
            <GoalPicker
              name="parentId"
              none="No other goal"
              except={goal?.id}
              defaultValue={goal?.parentId ?? parentId}
            />
          </Field>
          <Field label="Owner">
            <AgentPicker name="ownerAgentId" none="Nobody" defaultValue={goal?.ownerAgentId} />
          </Field>
          <StatusField statuses={["planned", "active", "achieved", "cancelled"]} defaultValue={goal?.status} />
        </div>
      </Form>
    </Dialog>
  );
}
