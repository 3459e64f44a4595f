import { type ReactNode, useState } from "react";
import { useNarrow } from "./device";
import { Panes } from "./Panes";

interface Props {
  /** The names of the two tabs that a narrow screen has in place of the columns. */
  tabs?: [main: string, details: string];
  details: ReactNode;
  children: ReactNode;
}

/** A record's page: the main column, and beside it a column of Sections that scrolls by itself. */
export function WithDetails({ tabs = ["Overview", "Details"], details, children }: Props) {
  const [shown, setShown] = useState("main");
  if (useNarrow()) {
    const panes = [
      { name: "main", label: tabs[0], content: children },
      { name: "details", label: tabs[1], content: <div className="divide-y">{details}</div> },
    ];
    return <Panes label="Parts of the page" panes={panes} shown={shown} onShow={setShown} />;
  }
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">{children}</div>
      <aside
        aria-label="Details"
        className="relative w-[34%] min-w-64 max-w-md shrink-0 divide-y overflow-y-auto border-l"
      >
        {details}
      </aside>
    </div>
  );
}

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-1 px-4 pt-2 pb-4">
      <div className="flex min-h-7 items-center justify-between">
        <h2 className="font-medium text-muted text-sm">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Facts({ children }: { children: ReactNode }) {
  return (
    <dl className="grid grid-cols-[6rem_minmax(0,1fr)] gap-y-2 pointer-coarse:grid-cols-[7rem_minmax(0,1fr)] pointer-coarse:items-baseline">
      {children}
    </dl>
  );
}

export function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere flex items-center">{children}</dd>
    </>
  );
}
