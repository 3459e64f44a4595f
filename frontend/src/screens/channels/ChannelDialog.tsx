import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Channel } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";

/** Edits a channel, or without one adds one. */
export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose(): void }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const submit = (field: (name: string) => string) => {
    const body = { name: field("name"), description: field("description") };
    return answer(
      channel
        ? api.PATCH("/channels/{id}", { ...at(channel.id), body })
        : api.POST("/companies/{id}/channels", { ...at(company.id), body }),
    );
  };
  const open = ({ id }: Channel) => {
    onClose();
    if (!channel) navigate(`/channels/${id}`);
  };
  return (
    <Dialog title={channel ? `Edit #${channel.name}` : "New channel"} onClose={onClose}>
      <Form
        draft={`channel ${channel?.id ?? company.id}`}
        submitLabel={channel ? "Save" : "Add channel"}
        submit={submit}
        onDone={open}
        onCancel={onClose}
      >
        <Field label="Name" hint="Every agent of the company can read it, and write in it.">
          <Input name="name" required autoFocus placeholder="releases" defaultValue={channel?.name} />
        </Field>
        <Field label="Description">
          <Input name="description" placeholder="What is it for?" defaultValue={channel?.description} />
        </Field>
      </Form>
    </Dialog>
  );
}
