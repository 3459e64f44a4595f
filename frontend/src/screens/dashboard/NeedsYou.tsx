import { Link } from "wouter";
import { noteOf } from "@/records/taskNote";
import { type InboxItem, useInbox } from "@/screens/inbox/useInbox";
import { plain } from "@/text/plain";
import { Loaded } from "@/ui/Loaded";
import { Status } from "@/ui/Status";
import { Panel, Remark } from "./Panel";

const shown = 4;

export function NeedsYou() {
  const inbox = useInbox();
  const note = (inbox.data?.length ?? 0) > shown && `The first ${shown} of ${inbox.count}`;
  return (
    <Panel title="Needs you" note={note} more={{ href: "/inbox", label: "Open the inbox" }}>
      <Loaded what="the inbox" query={inbox}>
        {(items) =>
          items.length === 0 ? (
            <Remark>Nothing waits for you.</Remark>
          ) : (
            <ul className="divide-y">
              {items.slice(0, shown).map((item) => (
                <Row key={item.id} item={item} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function gistOf(item: InboxItem) {
  switch (item.kind) {
    case "company":
      return { status: "paused" as const, title: "The company", why: "It starts no runs." };
    case "connector":
      return { status: item.connector.status, title: item.connector.name, why: item.connector.detail };
    default: {
      const { status, key, title } = item.task;
      return { status, title: `${key} · ${title}`, why: noteOf(item.task) };
    }
  }
}

function Row({ item }: { item: InboxItem }) {
  const { status, title, why } = gistOf(item);
  return (
    <li>
      <Link href="/inbox" className="flex h-9 items-center gap-3 px-4 -outline-offset-2 hover:bg-hover">
        <Status status={status} className="w-28" />
        <span className="truncate text-muted">
          <span className="mr-3 text-ink">{title}</span>
          <span className="text-sm">{plain(why)}</span>
        </span>
      </Link>
    </li>
  );
}
