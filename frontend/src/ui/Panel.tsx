import type { ReactNode } from "react";

/** A scrolling column of Panels. */
export function Panels({ children }: { children: ReactNode }) {
  return (
    <div className="relative overflow-y-auto p-4">
      <div className="mx-auto flex max-w-3xl flex-col gap-3">{children}</div>
    </div>
  );
}

interface Props {
  title: string;
  /** Stands after the title, as a status does. */
  note?: ReactNode;
  actions: ReactNode;
  /** Each child is a band of its own. */
  children: ReactNode;
}

/** One record, shown whole in a list. */
export function Panel({ title, note, actions, children }: Props) {
  return (
    <section aria-label={title} className="divide-y rounded-lg border *:px-4 *:not-first:py-3">
      <div className="flex h-10 items-center gap-3 rounded-t-lg bg-panel">
        <h2 className="truncate font-medium">{title}</h2>
        {note}
        <div className="-mr-2 ml-auto flex">{actions}</div>
      </div>
      {children}
    </section>
  );
}
