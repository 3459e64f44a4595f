import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Project, Schemas } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useCompany } from "@/records/company/current";
import { GoalPicker } from "@/records/goal/GoalPicker";
import { WorkspacePicker } from "@/records/workspace/WorkspacePicker";
import { DateControl } from "@/ui/DateInput";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { StatusField } from "@/ui/StatusField";

/** Edits a project, or without one adds one. */
export function ProjectDialog({ project, onClose }: { project?: Project; onClose(): void }) {
  const company = useCompany();
  const submit = (field: (name: string) => string) => {
    const body: Schemas["ProjectFields"] = {
      name: field("name"),
      description: field("description"),
      goalId: field("goalId") || null,
      leadAgentId: field("leadAgentId") || null,
      workspaceId: field("workspaceId") || null,
      targetDate: field("targetDate") || null,
      status: field("status") as Project["status"],
    };
    return project
      ? api.PATCH("/projects/{id}", { ...at(project.id), body: changedFields<typeof body>(project, body) })
      : api.POST("/companies/{id}/projects", { ...at(company.id), body });
  };
  return (
    <Dialog title={project ? `Edit ${project.name}` : "New project"} onClose={onClose}>
      <Form
        draft={`project ${project?.id ?? company.id}`}
        submitLabel={project ? "Save" : "Add project"}
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Name">
          <Input name="name" required autoFocus defaultValue={project?.name} />
        </Field>
        <Field label="Description">
          <TextArea name="description" placeholder="What it covers, in Markdown" defaultValue={project?.description} />
        </Field>
        <div className="grid grid-cols-2 gap-3">
          <Field label="Goal">
            <GoalPicker name="goalId" none="None" defaultValue={project?.goalId} />
          </Field>
          <Field label="Workspace">
            <WorkspacePicker name="workspaceId" none="Automatic" defaultValue={project?.workspaceId} />
          </Field>
        </div>
        <div className="grid grid-cols-2 sm:grid-cols-3 gap-3">
          <Field label="Lead">
            <AgentPicker name="leadAgentId" none="Nobody" defaultValue={project?.leadAgentId} />
          </Field>
          <Field label="Target date">
            <DateControl name="targetDate" defaultValue={project?.targetDate ?? ""} />
          </Field>
          <StatusField statuses={["planned", "active", "completed", "cancelled"]} defaultValue={project?.status} />
        </div>
      </Form>
    </Dialog>
  );
}
