import { Hand } from "lucide-react";
import { Link } from "wouter";
import type { Approval } from "@/api/records";
import { kinds } from "@/records/approval/kinds";
import { type InboxItem, useInbox } from "@/records/inbox/useInbox";
import { noteOf } from "@/records/task/taskNote";
import { plain } from "@/text/plain";
import { Loaded } from "@/ui/Loaded";
import { Panel, Remark } from "@/ui/Panel";
import { Status } from "@/ui/Status";

const shown = 4;

export function NeedsYou() {
  const inbox = useInbox();
  const gists = [
    ...inbox.approvals.map(gistOfApproval),
    ...(inbox.data ?? []).map((item) => ({ id: item.id, ...gistOf(item) })),
  ];
  const note = gists.length > shown && `The first ${shown} of ${inbox.count}`;
  return (
    <Panel title="Needs you" note={note} more={{ href: "/inbox", label: "Open the inbox" }}>
      <Loaded what="the inbox" query={inbox}>
        {() =>
          gists.length === 0 ? (
            <Remark>Nothing waits for you.</Remark>
          ) : (
            <ul className="divide-y">
              {gists.slice(0, shown).map((gist) => (
                <Row key={gist.id} {...gist} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function gistOfApproval({ id, kind, title, agentName }: Approval) {
  return { id, asks: kinds[kind].label, title: plain(title), why: `${agentName || "Agentco"} asks.` };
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

function Row(gist: ReturnType<typeof gistOf | typeof gistOfApproval>) {
  const { title, why } = gist;
  return (
    <li>
      <Link href="/inbox" className="flex h-9 items-center gap-3 px-4 -outline-offset-2 hover:bg-hover">
        {"asks" in gist ? (
          <span className="flex w-28 shrink-0 items-center gap-1.5">
            <Hand aria-hidden className="size-3.5 shrink-0 text-warn" />
            {gist.asks}
          </span>
        ) : (
          <Status status={gist.status} className="w-28" />
        )}
        <span className="truncate text-muted">
          <span className="mr-3 text-ink">{title}</span>
          <span className="text-sm">{plain(why)}</span>
        </span>
      </Link>
    </li>
  );
}
