import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { useSeveralCompanies } from "@/records/company/InCompany";
import { ItemKind } from "@/records/inbox/ItemKind";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { Panel, Remark } from "@/ui/Panel";

export function NeedsYou({ inbox: { items, total } }: { inbox: Schemas["Inbox"] }) {
  const several = useSeveralCompanies();
  const note = total > items.length && `The first ${items.length} of ${total}`;
  return (
    <Panel title="Needs you" note={note} more={{ href: "/inbox", label: "Open the inbox" }}>
      {items.length === 0 ? (
        <Remark>Nothing waits for you.</Remark>
      ) : (
        <ul className="divide-y">
          {items.map((item) => (
            <li key={item.id}>
              <Link
                href={`/inbox?item=${encodeURIComponent(item.id)}`}
                className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-hover md:grid-cols-[7rem_minmax(0,1fr)_auto]"
              >
                <span className="flex items-start max-md:text-sm">
                  <ItemKind item={item} />
                </span>
                <span className="text-muted max-md:order-last max-md:col-span-2 md:truncate">
                  <span className="wrap-anywhere text-ink max-md:line-clamp-2 md:mr-3">{plain(item.title)}</span>
                  <span className="wrap-anywhere text-sm max-md:line-clamp-2">{withLocalTimes(plain(item.why))}</span>
                </span>
                {several && <span className="truncate text-right text-muted text-sm md:max-w-40">{item.company}</span>}
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
