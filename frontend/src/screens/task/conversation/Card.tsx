import clsx from "clsx";
import type { ReactNode } from "react";
import { RelativeTime } from "@/ui/RelativeTime";

interface Props {
  /** What a screen reader calls it. */
  label: string;
  heading: ReactNode;
  at?: string;
  /** Stands at the end of the heading's line. */
  aside?: ReactNode;
  /** It is the person's own. */
  own?: boolean;
  children?: ReactNode;
}

/** The frame of whatever in a conversation is not a step of a run. */
export function Card({ label, heading, at, aside, own, children }: Props) {
  return (
    <div className="px-4 py-1.5 max-md:px-3">
      <article
        aria-label={label}
        className={clsx(
          "flex flex-col gap-1.5 rounded-lg border px-3 pt-1 pb-2.5",
          own && "border-accent/25 bg-accent/5",
        )}
      >
        <div className="-mr-2 -mb-1 flex min-h-7 items-center">
          <h2 className="wrap-anywhere flex min-w-0 items-center gap-x-3 font-medium max-md:flex-wrap">{heading}</h2>
          <span className="mr-auto shrink-0 px-2 text-muted text-sm">{at && <RelativeTime at={at} />}</span>
          {aside}
        </div>
        {children}
      </article>
    </div>
  );
}
