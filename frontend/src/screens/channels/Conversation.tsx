import { MessagesSquare } from "lucide-react";
import { memo, useEffect, useMemo } from "react";
import { useSearchParams } from "wouter";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Channel, Schemas } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { Requests } from "@/records/approval/Request";
import { useCompany } from "@/records/company/current";
import { authorOf } from "@/records/message/author";
import { Composer } from "@/records/message/Composer";
import { isMine } from "@/records/message/channelTitle";
import { markRead } from "@/records/message/markRead";
import { Replying } from "@/records/message/Replying";
import { Markdown } from "@/text/Markdown";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Empty } from "@/ui/States";
import { statusLabel } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";

type Message = Schemas["Message"];

const keyOf = ({ id }: Message) => id;

export function Conversation({ channel }: { channel: Channel }) {
  const { id } = channel;
  const { query, loadMore } = usePaged(
    pagedList(["message", "of", id], (paging) => api.GET("/channels/{id}/messages", at(id, paging))),
  );
  const messages = useMemo(() => query.data?.toReversed() ?? [], [query.data]);
  const wanted = useSearchParams()[0].get("at") ?? undefined;
  const seeking =
    wanted && !query.isError && (query.hasNextPage || query.isFetching) && !messages.some(({ id }) => id === wanted);
  useEffect(() => {
    if (seeking) void loadMore?.();
  });
  useMarkRead(channel, query.data?.[0]?.id);
  return (
    <>
      <Requests brief about={({ subjectId, kind }) => kind === "conversation" && subjectId === id} />
      <Loaded what="the messages" query={seeking ? { ...query, data: undefined } : query}>
        {() =>
          messages.length === 0 ? (
            <Empty icon={MessagesSquare} title="No messages yet">
              Write @ and an agent's name to get its reply.
            </Empty>
          ) : (
            <VirtualList
              key={wanted}
              follow
              current={wanted}
              label="Messages"
              items={messages}
              keyOf={keyOf}
              rowHeight={56}
              padding={8}
              onStartReached={loadMore}
            >
              {(message) => <MessageRow message={message} />}
            </VirtualList>
          )
        }
      </Loaded>
      <div className="shrink-0 px-4 pb-4">
        <Replying here={({ channelId }) => channelId === id}>
          {messages.at(-1)?.author === "user" && isMine(channel) && <Delay channel={channel} />}
        </Replying>
        <Composer channel={channel} />
      </div>
    </>
  );
}

/** Why the agent of a direct conversation has not begun its reply. */
function Delay({ channel }: { channel: Channel }) {
  const agent = useAgents().data?.find(({ id }) => channel.members.includes(`agent:${id}`));
  if (!agent || agent.status === "idle") return null;
  if (agent.status === "running") return agent.currentTaskId && `${agent.name} is at work, and replies after this run.`;
  return `${agent.name} is ${statusLabel(agent.status).toLowerCase()}, and does not reply for now.`;
}

/** Messages count as read once they are shown in a window that has the focus. */
function useMarkRead({ id, companyId, unread }: Channel, newestShownId?: string) {
  useEffect(() => {
    if (unread === 0 || !newestShownId) return;
    // If it fails, the messages stay unread.
    const mark = () => markRead({ id, companyId }).catch(() => {});
    if (document.hasFocus()) void mark();
    addEventListener("focus", mark);
    return () => removeEventListener("focus", mark);
  }, [id, companyId, unread, newestShownId]);
}

const MessageRow = memo(function MessageRow({ message }: { message: Message }) {
  const { keyPrefix } = useCompany();
  return (
    <article className="max-w-4xl px-4 py-2">
      <div className="flex items-baseline gap-2">
        <span className="truncate font-medium">{authorOf(message)}</span>
        <RelativeTime at={message.createdAt} className="shrink-0 text-muted text-sm" />
      </div>
      <Markdown text={message.body} keyPrefix={keyPrefix} />
    </article>
  );
});
