import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { plain } from "@/text/plain";
import { Panel } from "@/ui/Panel";
import { RelativeTime } from "@/ui/RelativeTime";

const keysShown = 8;

export function Healed({ healed }: { healed: Schemas["Healed"][] }) {
  if (healed.length === 0) return null;
  return (
    <Panel title="Went wrong, and healed">
      <ul className="divide-y">
        {healed.map(({ text, taskKeys, from }) => (
          <li key={text} className="flex flex-wrap items-baseline gap-x-3 px-4 py-2">
            <span className="wrap-anywhere min-w-0 grow max-md:basis-full">{plain(text)}</span>
            {taskKeys.slice(0, keysShown).map((key) => (
              <Link
                key={key}
                href={`/tasks/${key}`}
                className="text-accent text-sm hover:underline pointer-coarse:py-3.25"
              >
                {key}
              </Link>
            ))}
            {taskKeys.length > keysShown && (
              <span className="text-muted text-sm">and {taskKeys.length - keysShown} more</span>
            )}
            <RelativeTime at={from} className="text-muted text-sm" />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
