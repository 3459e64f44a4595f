import { useState } from "react";
import { api } from "@/api/client";
import { useAgents } from "@/records/agent/queries";
import { useConnectors } from "@/records/connector/queries";
import { bind, VariableField } from "@/records/secret/bindings";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";

/** Replaces the value of a secret, or without a name adds one. */
export function ValueDialog({ name, onClose }: { name?: string; onClose(): void }) {
  const submit = (field: (name: string) => string) =>
    name
      ? api.PATCH("/secrets/{name}", { params: { path: { name } }, body: { value: field("value") } })
      : api.POST("/secrets", { body: { name: field("name"), value: field("value") } });
  return (
    <Dialog title={name ? `Replace ${name}` : "New secret"} onClose={onClose}>
      <Form submitLabel="Save" submit={submit} onDone={onClose} onCancel={onClose}>
        {!name && (
          <Field label="Name">
            <Input
              name="name"
              required
              autoFocus
              spellCheck={false}
              placeholder="GITHUB_TOKEN"
              className="font-mono text-sm"
            />
          </Field>
        )}
        <Field
          label="Value"
          hint="It cannot be shown again. With eight characters or more, it is removed from what agents write."
        >
          {/* A password field would drop the line breaks of a pasted key. */}
          <TextArea
            name="value"
            required
            rows={2}
            autoFocus={!!name}
            autoComplete="off"
            spellCheck={false}
            className="font-mono text-sm [-webkit-text-security:disc]"
          />
        </Field>
      </Form>
    </Dialog>
  );
}

export function HolderDialog({ secret, onClose }: { secret: string; onClose(): void }) {
  const agents = useAgents().data?.filter(({ status }) => status !== "terminated");
  const connectors = useConnectors().data;
  const [id, setId] = useState("");
  const holder = agents?.some((agent) => agent.id === id) ? { agentId: id } : { connectorId: id };
  return (
    <Dialog title={`Give ${secret}`} onClose={onClose}>
      <Form
        submitLabel="Give"
        submit={(field) => bind(holder, field("variable"), secret)}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Give it to" hint="Given to a CLI, it reaches all its agents, in every company.">
          <Select required autoFocus value={id} onChange={({ target }) => setId(target.value)}>
            <option value="">Choose…</option>
            {Object.entries({ Agents: agents, "Agent CLIs": connectors }).map(([label, holders]) => (
              <optgroup key={label} label={label}>
                {holders?.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </optgroup>
            ))}
          </Select>
        </Field>
        <VariableField secret={secret} />
      </Form>
    </Dialog>
  );
}
