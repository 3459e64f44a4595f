import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { changedFields } from "@/api/changedFields";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { ShownOnce } from "@/ui/ShownOnce";
import { settingsQuery } from "./AppSettings";
import { type Format, formatNames, formats, isService, serviceAt } from "./webhookFormats";

export const events = [
  { event: "needs_you", label: "Needs you" },
  { event: "done", label: "Done" },
] as const;

/** Edits a webhook, or without one adds one. */
export function WebhookDialog({ webhook: current, onClose }: { webhook?: Schemas["Webhook"]; onClose(): void }) {
  const [webhook] = useState(current);
  const [secret, setSecret] = useState<string>();
  const [service, setService] = useState<Format>();
  const [chosen, choose] = useState<Format>();
  const format = chosen ?? service ?? webhook?.format ?? "json";
  const publicUrl = useQuery(settingsQuery).data?.publicUrl;
  const submit = async (field: (name: string) => string) => {
    const body: Schemas["WebhookFields"] = {
      url: field("url"),
      name: field("name"),
      format,
      events: events.map(({ event }) => event).filter((event) => field(event)),
    };
    if (webhook) {
      const changes = changedFields<typeof body>(webhook, body);
      // A new address without a format would get its service's.
      await api.PATCH("/webhooks/{id}", { ...at(webhook.id), body: changes.url ? { ...changes, format } : changes });
    } else {
      const created = await answer(api.POST("/webhooks", { body }));
      // No service checks a signature.
      if (!isService(format)) return setSecret(created.secret);
    }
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
            <Input
              name="url"
              type="url"
              required
              autoFocus
              placeholder="https://"
              defaultValue={webhook?.url}
              onChange={({ target }) => setService(serviceAt(target.value))}
            />
          </Field>
          <Field label="Name">
            <Input name="name" placeholder="By default the address's host" defaultValue={webhook?.name} />
          </Field>
          <Field
            label="Format"
            hint={
              isService(format)
                ? "A burst becomes one message, with a link."
                : "For a program: one request for each thing that happens."
            }
          >
            <Select name="format" value={format} onChange={({ target }) => choose(target.value as Format)}>
              {formatNames.map((name) => (
                <option key={name} value={name}>
                  {formats[name].label}
                </option>
              ))}
            </Select>
          </Field>
          {publicUrl === "" && format !== "text" && (
            <Notice tone="warn">
              Its links will open only on this computer. For them to work on a phone, set the public address under Phone
              in these settings.
            </Notice>
          )}
          <fieldset className="flex flex-col gap-1.5">
            <legend className="mb-1.5 font-medium text-sm">Tell it of</legend>
            {events.map(({ event, label }) => (
              <CheckField
                key={event}
                name={event}
                data-field="events"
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
