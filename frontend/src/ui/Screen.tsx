import { type ReactNode, useEffect } from "react";

interface Props {
  title: string;
  /** Stands before the title, as a way back does. */
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of a screen: its header, and a flex column for the rest. */
export function Screen({ title, lead, actions, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Agentco`;
  }, [title]);
  return (
    <>
      <header className="flex h-11 shrink-0 items-center gap-2 border-b px-4">
        {lead}
        <h1 title={title} className="min-w-0 flex-1 truncate font-medium">
          {title}
        </h1>
        {actions}
      </header>
      {children}
    </>
  );
}
