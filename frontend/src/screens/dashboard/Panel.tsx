import type { ReactNode } from "react";
import { Link } from "wouter";

interface Props {
  title: string;
  /** A figure or two beside the title. */
  note?: ReactNode;
  /** The screen that has the whole of it. */
  more?: { href: string; label: string };
  children: ReactNode;
}

export function Panel({ title, note, more, children }: Props) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col overflow-hidden rounded-lg border">
      <div className="flex h-9 shrink-0 items-center gap-3 border-b bg-panel px-4">
        <h2 className="shrink-0 font-medium">{title}</h2>
        <span className="min-w-0 flex-1 truncate text-muted text-sm">{note}</span>
        {more && (
          <Link href={more.href} className="rounded text-muted text-sm hover:text-ink">
            {more.label}
          </Link>
        )}
      </div>
      {children}
    </section>
  );
}

/** A line in a Panel that stands for what is not listed. */
export function Remark({ children }: { children: ReactNode }) {
  return <p className="px-4 py-2 text-muted">{children}</p>;
}
