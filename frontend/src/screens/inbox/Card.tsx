import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Task } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { RelativeTime } from "@/ui/RelativeTime";

interface Props {
  title: string;
  href: string;
  aside?: ReactNode;
  /** Shows all of a long title. */
  wrap?: boolean;
  children: ReactNode;
}

/** The frame of one item of the inbox. */
export function Card({ title, href, aside, wrap, children }: Props) {
  return (
    <div className="mx-auto max-w-4xl px-4 py-1.5">
      <article aria-label={title} className="overflow-hidden rounded-lg border *:last:border-b-0">
        <div className="flex min-h-10 items-center gap-3 border-b px-4 py-2">
          <h2 className={clsx("min-w-0 flex-1 font-medium", wrap ? "wrap-anywhere" : "truncate")}>
            <Link href={href} title={title} className="hover:underline">
              {title}
            </Link>
          </h2>
          {aside}
        </div>
        {children}
      </article>
    </div>
  );
}

export interface TaskItemProps {
  task: Task;
  stale: boolean;
}

export function TaskCard({ task, children }: { task: Task; children: ReactNode }) {
  const aside = (
    <>
      <span className="max-w-40 truncate text-muted">
        <AgentName id={task.assigneeAgentId} />
      </span>
      <RelativeTime at={task.updatedAt} className="shrink-0 text-muted text-sm" />
    </>
  );
  return (
    <Card title={`${task.key} · ${task.title}`} href={`/tasks/${task.key}`} aside={aside}>
      {children}
    </Card>
  );
}

/** What is wrong in a line, with the way out beside it. */
export function Remedy({ actions, children }: { actions: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center gap-2 border-b bg-panel px-4 py-2.5">
      <div className="wrap-anywhere flex min-w-48 flex-1 items-center gap-3">{children}</div>
      {actions}
    </div>
  );
}

/** A long text inside a card, which scrolls by itself. */
export function Reading({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label={label} tabIndex={0} className="relative max-h-64 overflow-y-auto px-4 py-3 -outline-offset-2">
      {children}
    </section>
  );
}
