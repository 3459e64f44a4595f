import { api, at } from "@/api/client";
import type { Agent } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";

export function setManager({ agent, reportsTo }: { agent: Agent; reportsTo: string | null }) {
  return api.PATCH("/agents/{id}", { ...at(agent.id), body: { reportsTo } });
}

interface Props {
  agent: Agent;
  onMoved(reportsTo: string | null): void;
  onClose(): void;
}

export function ManagerDialog({ agent, onMoved, onClose }: Props) {
  return (
    <Dialog title={`Change the manager of ${agent.name}`} onClose={onClose}>
      <Form
        submitLabel="Move"
        submit={(field) => setManager({ agent, reportsTo: field("reportsTo") || null })}
        onDone={({ data }) => {
          onMoved(data?.reportsTo ?? null);
          onClose();
        }}
        onCancel={onClose}
      >
        <Field label="Reports to" hint="Its own reports move with it.">
          <AgentPicker name="reportsTo" none="You" except={agent.id} defaultValue={agent.reportsTo} />
        </Field>
      </Form>
    </Dialog>
  );
}
