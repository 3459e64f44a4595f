import type { ReactNode } from "react";
import { Link } from "wouter";

/** A scrolling column of Panels. */
export function Panels({ children }: { children: ReactNode }) {
  return (
    <div className="relative overflow-y-auto p-4 max-md:px-3">
      <div className="mx-auto flex max-w-3xl flex-col gap-3">{children}</div>
    </div>
  );
}

interface Props {
  title: string;
  /** Stands after the title, as a status or a figure does. */
  note?: ReactNode;
  actions?: ReactNode;
  /** The screen that has the whole of it. */
  more?: { href: string; label: string };
  /** Each child is a padded band of its own. */
  bands?: boolean;
  children: ReactNode;
}

/** A titled box: one record shown whole, or one part of a screen. */
export function Panel({ title, note, actions, more, bands, children }: Props) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col overflow-hidden rounded-lg border">
      <div className="flex min-h-9 shrink-0 items-center gap-x-3 border-b bg-panel px-4 max-sm:flex-wrap pointer-coarse:min-h-11">
        <h2 className="truncate font-medium max-sm:flex-1 max-sm:py-2">{title}</h2>
        <div className="flex min-w-0 flex-1 text-sm max-sm:order-last max-sm:-mt-2 max-sm:basis-full max-sm:pb-2 max-sm:empty:hidden">
          {typeof note === "string" ? <span className="text-muted sm:truncate">{note}</span> : note}
        </div>
        {more && (
          <Link
            href={more.href}
            className="shrink-0 rounded text-muted text-sm hover:text-ink pointer-coarse:-mx-3 pointer-coarse:p-3.25"
          >
            {more.label}
          </Link>
        )}
        {actions && <div className="-mr-2 flex">{actions}</div>}
      </div>
      {bands ? <div className="divide-y *:px-4 *:py-3">{children}</div> : children}
    </section>
  );
}

/** A line in a Panel that stands for what is not listed. */
export function Remark({ children }: { children: ReactNode }) {
  return <p className="px-4 py-2 text-muted">{children}</p>;
}
