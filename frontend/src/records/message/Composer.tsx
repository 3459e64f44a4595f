import { SendHorizontal } from "lucide-react";
import { api, at } from "@/api/client";
import type { Channel } from "@/api/records";
import { useStale } from "@/live/connection";
import { useFieldAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { RestoredDraft } from "@/ui/DraftNotices";
import { Field } from "@/ui/Field";
import { submitOnShortcut } from "@/ui/Form";
import { dropSent, useDraft } from "@/ui/useDraft";
import { isMine, titleOf } from "./channelTitle";
import { MentionBox } from "./MentionBox";

export function Composer({ channel }: { channel: Channel }) {
  const key = `message ${channel.id}`;
  const [draft, setDraft] = useDraft(key);
  const post = useFieldAction(async (body: string) => {
    await api.POST("/channels/{id}/messages", { ...at(channel.id), body: { body } });
    dropSent(key, body);
  });
  const ready = !useStale() && !post.isPending && draft.trim() !== "";
  return (
    <form
      className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-x-2"
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) post.mutate(draft);
      }}
    >
      <div className="col-span-2 pb-1 empty:hidden">
        <RestoredDraft draft={key} />
      </div>
      <Field label="New message" labelHidden error={post.refusal}>
        <MentionBox
          sendsOnEnter
          rows={Math.min(10, Math.max(2, draft.split("\n").length))}
          placeholder={
            isMine(channel) ? `Write to ${titleOf(channel)}` : "Write a message. @Name gets that agent's reply."
          }
          className="resize-none"
          value={draft}
          onChange={setDraft}
        />
      </Field>
      <Button type="submit" variant="primary" icon={SendHorizontal} disabled={!ready}>
        Send
      </Button>
    </form>
  );
}
