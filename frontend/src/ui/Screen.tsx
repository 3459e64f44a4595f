import clsx from "clsx";
import { createContext, type ReactNode, use, useEffect } from "react";
import { Link } from "wouter";

interface Tab {
  path: string;
  label: string;
  current: boolean;
}

/** The screens that are joined with the open one. Its header shows them in place of its title. */
export const ScreenTabs = createContext<Tab[] | undefined>(undefined);

interface Props {
  title: string;
  /** Stands before the title, as a way back does. */
  lead?: ReactNode;
  /** Shown in place of the title, as a title that can be edited is. */
  heading?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of a screen: its header, and a flex column for the rest. */
export function Screen({ title, lead, heading, actions, children }: Props) {
  const tabs = use(ScreenTabs);
  useEffect(() => {
    document.title = `${title} · Agentco`;
  }, [title]);
  return (
    <>
      <header
        className={clsx(
          "flex min-h-11 shrink-0 items-center gap-x-2 border-b px-4 pointer-coarse:min-h-13",
          tabs ? "flex-wrap" : "max-md:flex-wrap",
        )}
      >
        {lead}
        <h1
          title={title}
          className={
            tabs
              ? "sr-only"
              : "min-w-0 flex-1 truncate font-medium max-md:min-w-28 max-md:py-3 max-md:font-semibold max-md:text-lg max-md:has-[button,input]:py-1"
          }
        >
          {heading ?? title}
        </h1>
        {tabs && <Tabs tabs={tabs} />}
        {/* On a narrow screen they move to a line of their own together, which scrolls if it must. */}
        {actions && (
          <div
            className={clsx(
              "flex min-w-0 items-center gap-2 py-1.5 max-md:overflow-x-auto pointer-coarse:py-1",
              !tabs && "md:contents",
            )}
          >
            {actions}
          </div>
        )}
      </header>
      {children}
    </>
  );
}

function Tabs({ tabs }: { tabs: Tab[] }) {
  return (
    <nav
      aria-label="Tabs"
      className="-ml-2 flex h-11 flex-1 max-md:-mr-2 max-md:flex-auto max-md:overflow-x-auto pointer-coarse:h-13"
    >
      {tabs.map(({ path, label, current }) => (
        <Link
          key={path}
          href={path}
          aria-current={current ? "page" : undefined}
          className="group whitespace-nowrap rounded-md px-2 font-medium text-muted max-[400px]:px-1.5 -outline-offset-2 hover:text-ink aria-[current]:text-ink"
        >
          <span className="flex h-full items-center border-transparent border-y-2 group-aria-[current]:border-b-ink">
            {label}
          </span>
        </Link>
      ))}
    </nav>
  );
}
