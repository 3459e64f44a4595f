import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Channel } from "@/api/records";
import { isDirect, isMine, titleOf } from "@/records/message/channelTitle";
import { MessageDialog } from "@/records/message/MessageDialog";
import { DialogButton } from "@/ui/DialogButton";
import { ChannelDialog } from "./ChannelDialog";
import { Unread } from "./Unread";

export function ChannelList({ channels, currentId }: { channels: Channel[]; currentId?: string }) {
  const between = channels.filter((channel) => isDirect(channel) && !isMine(channel));
  const add = (label: string, dialog: (close: () => void) => ReactNode) => (
    <DialogButton variant="quiet" icon={Plus} title={label} aria-label={label} dialog={dialog} />
  );
  return (
    <nav
      aria-label="Conversations"
      className="flex shrink-0 gap-3 p-2 max-md:overflow-x-auto max-md:border-b max-md:bg-panel max-md:py-1 md:w-44 md:flex-col md:overflow-y-auto md:border-r xl:w-56 max-md:in-data-keyboard:hidden"
    >
      <Group title="Channels" channels={channels.filter((channel) => !isDirect(channel))} currentId={currentId}>
        {add("New channel", (close) => (
          <ChannelDialog onClose={close} />
        ))}
      </Group>
      <Group title="Direct" channels={channels.filter(isMine)} currentId={currentId}>
        {add("Message an agent", (close) => (
          <MessageDialog onClose={close} />
        ))}
      </Group>
      {between.length > 0 && <Group title="Between agents" channels={between} currentId={currentId} />}
    </nav>
  );
}

function Group(props: { title: string; channels: Channel[]; currentId?: string; children?: ReactNode }) {
  return (
    <div className="flex gap-px max-md:shrink-0 md:flex-col">
      <div className="flex min-h-7 items-center justify-between pl-2 max-md:contents max-md:*:last:order-last">
        <h2 className="font-medium text-muted text-sm max-md:order-first! max-md:self-center max-md:px-2">
          {props.title}
        </h2>
        {props.children}
      </div>
      {props.channels.map((channel) => (
        <Link
          key={channel.id}
          href={`/channels/${channel.id}`}
          title={titleOf(channel)}
          aria-current={channel.id === props.currentId ? "page" : undefined}
          className="flex h-7 items-center gap-2 rounded-md px-2 hover:bg-hover aria-[current]:bg-hover aria-[current]:font-medium"
        >
          <span className="flex-1 truncate">{titleOf(channel)}</span>
          <Unread channels={[channel]} />
        </Link>
      ))}
    </div>
  );
}
