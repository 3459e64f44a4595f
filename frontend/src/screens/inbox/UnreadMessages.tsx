import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { api, at } from "@/api/client";
import { readFirst } from "@/api/lists";
import type { Channel, InboxItem } from "@/api/records";
import { Composer } from "@/records/message/Composer";
import { markRead } from "@/records/message/markRead";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Card, Reading } from "./Card";

/** The title leads to the whole conversation. */
const shown = 5;

export function UnreadMessages({ item, channel }: { item: InboxItem; channel: Channel }) {
  const limit = Math.min(channel.unread, shown);
  const newest = useQuery({
    queryKey: ["message", "unread", channel.id, limit],
    queryFn: () => readFirst(limit, (paging) => api.GET("/channels/{id}/messages", at(channel.id, paging))),
  }).data?.items;
  return (
    <Card title={plain(item.title)} href={`/channels/${channel.id}`} at={item.since}>
      <Reading label="Messages">
        <div className="flex flex-col gap-2">
          {newest?.toReversed().map(({ id, authorName, body }) => (
            <div key={id}>
              <p className="font-medium">{authorName || "Agentco"}</p>
              <Markdown text={body} />
            </div>
          )) ?? <p>{plain(item.why)}</p>}
        </div>
      </Reading>
      <div className="flex flex-col gap-2 border-t bg-panel px-4 py-3">
        <ActionButton icon={Check} className="self-start" act={() => markRead(channel)}>
          Mark as read
        </ActionButton>
        <Composer channel={channel} />
      </div>
    </Card>
  );
}
