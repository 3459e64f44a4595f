import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useCompany } from "@/records/company/current";
import { Dialog } from "@/ui/Dialog";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";

/** Writes to an agent, and opens that conversation. */
export function MessageDialog({ agentId, onClose }: { agentId?: string; onClose(): void }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const submit = async (field: (name: string) => string) => {
    const body = { to: field("to"), body: field("body") };
    const { channelId } = await answer(api.POST("/companies/{id}/messages", { ...at(company.id), body }));
    navigate(`/channels/${channelId}`);
  };
  return (
    <Dialog title="Message an agent" onClose={onClose}>
      <Form
        draft={`message to ${agentId ?? company.id}`}
        submitLabel="Send"
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="To">
          <AgentPicker name="to" required none="Choose an agent" defaultValue={agentId} />
        </Field>
        <Field label="Message" hint="It replies as soon as it is free. To have files changed, assign it a task.">
          <TextArea name="body" required autoFocus={Boolean(agentId)} />
        </Field>
      </Form>
    </Dialog>
  );
}
