import { useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { Button } from "@/ui/Button";
import { Panel, Remark } from "@/ui/Panel";
import { RelativeTime } from "@/ui/RelativeTime";

const atFirst = 6;

export function Finished({ title, finished: { total, tasks } }: { title: string; finished: Schemas["Finished"] }) {
  const [all, setAll] = useState(false);
  if (total === 0) return null;
  const more = total > atFirst && (
    <Button variant="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show all ${total}`}
    </Button>
  );
  return (
    <Panel title={title} actions={more}>
      <ul className="divide-y">
        {tasks.slice(0, all ? undefined : atFirst).map(({ id, key, title, agent, target, at }) => (
          <li key={id}>
            <Link
              href={`/tasks/${key}`}
              className="flex items-baseline gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-hover max-md:flex-wrap"
            >
              <span className="min-w-0 flex-1 truncate max-md:basis-full">
                <span className="mr-2 text-muted">{key}</span>
                {title}
              </span>
              <span className="max-w-64 truncate text-muted text-sm">
                {[agent, target && `into ${target}`].filter(Boolean).join(", ")}
              </span>
              <RelativeTime at={at} className="shrink-0 text-muted text-sm" />
            </Link>
          </li>
        ))}
      </ul>
      {all && total > tasks.length && <Remark>And {total - tasks.length} earlier ones, which are under Tasks.</Remark>}
    </Panel>
  );
}
