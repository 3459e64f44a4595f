import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Agent, Schemas } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { AutoResumeField, readAutoResume } from "@/records/agent/AutoResumeField";
import { useCompany } from "@/records/company/current";
import { CliPicker } from "@/records/connector/CliPicker";
import { ConnectorFields, readConnectorFields } from "@/records/connector/ConnectorFields";
import { ModelFields, readModelFields } from "@/records/connector/ModelFields";
import { WorkspacePicker } from "@/records/workspace/WorkspacePicker";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";

/** Edits an agent, or without one adds one. */
export function AgentDialog({ agent, onClose }: { agent?: Agent; onClose(): void }) {
  const company = useCompany();
  const submit = (field: (name: string) => string) => {
    const body: Schemas["AgentFields"] = {
      name: field("name"),
      role: field("role"),
      title: field("title"),
      reportsTo: field("reportsTo") || null,
      capabilities: field("capabilities"),
      instructions: field("instructions"),
      ...readModelFields(field),
      concurrency: Number(field("concurrency")),
      workspaceId: field("workspaceId") || null,
      fallbackConnectorId: field("fallbackConnectorId") || null,
      fallbackModel: field("fallbackModel"),
      ...readConnectorFields(field),
    };
    return agent
      ? api.PATCH("/agents/{id}", { ...at(agent.id), body: changedFields<typeof body>(agent, body) })
      : api.POST("/companies/{id}/agents", { ...at(company.id), body: { ...body, ...readAutoResume(field) } });
  };
  return (
    <Dialog title={agent ? `Edit ${agent.name}` : "New agent"} onClose={onClose}>
      <Form
        draft={`agent ${agent?.id ?? company.id}`}
        submitLabel={agent ? "Save" : "Add agent"}
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <div className="grid grid-cols-2 gap-3">
          <Field label="Name">
            <Input name="name" required autoFocus defaultValue={agent?.name} />
          </Field>
          <Field label="Role">
            <Input name="role" placeholder="engineer" defaultValue={agent?.role} />
          </Field>
          <Field label="Title">
            <Input name="title" placeholder="Head of Platform" defaultValue={agent?.title} />
          </Field>
          <Field label="Reports to">
            <AgentPicker name="reportsTo" none="You" except={agent?.id} defaultValue={agent?.reportsTo} />
          </Field>
        </div>
        <ConnectorFields agent={agent}>
          {({ id }) => (
            <>
              <ModelFields key={id} connectorId={id} chosen={id === agent?.connectorId ? agent : undefined} />
              <div className="grid grid-cols-2 gap-3">
                <Field label="Fallback" hint="Takes over while its own CLI cannot work, as in an outage.">
                  <CliPicker name="fallbackConnectorId" none="None: wait" defaultValue={agent?.fallbackConnectorId} />
                </Field>
                <Field label="Fallback model">
                  <Input
                    name="fallbackModel"
                    spellCheck={false}
                    placeholder="The default"
                    defaultValue={agent?.fallbackModel}
                  />
                </Field>
              </div>
            </>
          )}
        </ConnectorFields>
        {!agent && <AutoResumeField />}
        <div className="grid grid-cols-2 gap-3">
          <Field label="Workspace">
            <WorkspacePicker name="workspaceId" none="Automatic" defaultValue={agent?.workspaceId} />
          </Field>
          <Field label="Tasks at once" hint="Where each has a working copy of its own.">
            <Input name="concurrency" type="number" required min={1} defaultValue={agent?.concurrency ?? 1} />
          </Field>
        </div>
        <Field label="Capabilities">
          <Input name="capabilities" placeholder="What it is good at" defaultValue={agent?.capabilities} />
        </Field>
        <Field label="Instructions">
          <TextArea
            name="instructions"
            rows={agent ? 5 : 2}
            placeholder="Added to each of its tasks"
            defaultValue={agent?.instructions}
          />
        </Field>
      </Form>
    </Dialog>
  );
}
