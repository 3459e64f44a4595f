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
    <nav aria-label="Conversations" className="flex w-44 shrink-0 flex-col gap-3 overflow-y-auto border-r p-2 xl:w-56">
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
    <div className="flex flex-col gap-px">
      <div className="flex h-7 items-center justify-between pl-2">
        <h2 className="font-medium text-muted text-sm">{props.title}</h2>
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
