import { useState } from "react";
import { changedFields } from "@/api/changedFields";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { ShownOnce } from "@/ui/ShownOnce";

export const events = [
  { event: "needs_you", label: "Needs you" },
  { event: "done", label: "Done" },
] as const;

/** Edits a webhook, or without one adds one. */
export function WebhookDialog({ webhook: current, onClose }: { webhook?: Schemas["Webhook"]; onClose(): void }) {
  const [webhook] = useState(current);
  const [secret, setSecret] = useState<string>();
  const submit = async (field: (name: string) => string) => {
    const body: Schemas["WebhookFields"] = {
      url: field("url"),
      name: field("name"),
      format: field("format") === "text" ? "text" : "json",
      events: events.map(({ event }) => event).filter((event) => field(event)),
    };
    if (!webhook) return setSecret((await answer(api.POST("/webhooks", { body }))).secret);
    await api.PATCH("/webhooks/{id}", { ...at(webhook.id), body: changedFields<typeof body>(webhook, body) });
    onClose();
  };
  return (
    <Dialog title={webhook ? `Edit ${webhook.name}` : "New webhook"} onClose={onClose}>
      {secret ? (
        <ShownOnce
          advice="Each delivery is signed with this secret. If the receiver is to check that, copy it now."
          texts={[secret]}
          onClose={onClose}
        />
      ) : (
        <Form submitLabel={webhook ? "Save" : "Add webhook"} submit={submit} onCancel={onClose}>
          <Field
            label="Address"
            hint="It is sent the titles of tasks, and the first lines of questions. The address is kept with your secrets."
          >
            <Input name="url" type="url" required autoFocus placeholder="https://" defaultValue={webhook?.url} />
          </Field>
          <Field label="Name">
            <Input name="name" placeholder="By default the address's host" defaultValue={webhook?.name} />
          </Field>
          <Field label="Format">
            <Select name="format" defaultValue={webhook?.format}>
              <option value="json">JSON, for a program or a chat</option>
              <option value="text">Text, for a push service</option>
            </Select>
          </Field>
          <fieldset className="flex flex-col gap-1.5">
            <legend className="mb-1.5 font-medium text-sm">Tell it of</legend>
            {events.map(({ event, label }) => (
              <CheckField
                key={event}
                name={event}
                label={label}
                defaultChecked={webhook?.events?.includes(event) ?? true}
              />
            ))}
          </fieldset>
        </Form>
      )}
    </Dialog>
  );
}
