import { SendHorizontal } from "lucide-react";
import { api, at } from "@/api/client";
import type { Channel } from "@/api/records";
import { useStale } from "@/live/connection";
import { MentionBox } from "@/records/message/MentionBox";
import { useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { submitOnShortcut } from "@/ui/Form";
import { dropSent, useDraft } from "@/ui/useDraft";
import { isMine, titleOf } from "./channelTitle";

export function Composer({ channel }: { channel: Channel }) {
  const key = `message ${channel.id}`;
  const [draft, setDraft] = useDraft(key);
  const post = useAction(async (body: string) => {
    await api.POST("/channels/{id}/messages", { ...at(channel.id), body: { body } });
    dropSent(key, body);
  });
  const ready = !useStale() && !post.isPending && draft.trim() !== "";
  return (
    <form
      className="flex items-end gap-2"
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) post.mutate(draft);
      }}
    >
      <MentionBox
        sendsOnEnter
        aria-label="New message"
        rows={Math.min(10, Math.max(2, draft.split("\n").length))}
        placeholder={
          isMine(channel) ? `Write to ${titleOf(channel)}` : "Write a message. @Name gets that agent's reply."
        }
        className="resize-none"
        value={draft}
        onChange={setDraft}
      />
      <Button type="submit" variant="primary" icon={SendHorizontal} disabled={!ready}>
        Send
      </Button>
    </form>
  );
}
