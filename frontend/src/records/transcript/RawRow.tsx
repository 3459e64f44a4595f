import { memo } from "react";
import type { Event } from "@/api/records";
import { plain } from "@/text/plain";

interface Props {
  event: Event;
  search: string;
  unfolded: boolean;
  onToggle(id: number): void;
  /** Shows a match in its place in the run. */
  onJump(id: number): void;
}

/** A longer event shows this many characters, from just before its first match, until it is unfolded. */
const excerptLength = 600;

const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

/** One event as it was recorded, with what matches the search marked. */
export const RawRow = memo(function RawRow({ event, search, unfolded, onToggle, onJump }: Props) {
  const text = plain([event.tool, event.text, event.data && JSON.stringify(event.data)].filter(Boolean).join(" "));
  const match = search ? new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i") : undefined;
  const long = text.length > excerptLength;
  const start = long && !unfolded && match ? Math.max(0, text.search(match) - 100) : 0;
  const shown = unfolded ? text : text.slice(start, start + excerptLength);
  return (
    <div className="flex gap-3 px-4 py-px font-mono text-sm">
      <time dateTime={event.at} className="shrink-0 select-none text-muted">
        {clock.format(new Date(event.at))}
      </time>
      <span title={event.type} className="w-[11ch] shrink-0 select-none truncate text-muted">
        {event.type}
      </span>
      <div className="wrap-anywhere min-w-0 whitespace-pre-wrap">
        {start > 0 && "…"}
        {(match ? shown.split(match) : [shown]).map((part, index) =>
          index % 2 ? (
            // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have no other identity
            <mark key={index} className="rounded-xs bg-warn/30 text-ink">
              {part}
            </mark>
          ) : (
            part
          ),
        )}
        {long && (
          <button type="button" className="ml-2 font-sans text-accent" onClick={() => onToggle(event.id)}>
            {unfolded ? "Show less" : "Show all"}
          </button>
        )}
      </div>
      {search && (
        <button
          type="button"
          className="ml-auto shrink-0 self-start font-sans text-accent"
          onClick={() => onJump(event.id)}
        >
          Show in place
        </button>
      )}
    </div>
  );
});
