import { useDraggable, useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import { CornerLeftUp } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import type { Agent } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { TaskLink } from "@/records/task/TaskLink";
import { Button } from "@/ui/Button";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Status } from "@/ui/Status";

interface Props {
  agent: Agent;
  stale: boolean;
  /** The agent whose dialog has closed. A move draws its card anew, and the keyboard follows it there. */
  focusId?: string;
  /** It is shown only as the manager of an agent that was looked for. */
  passing: boolean;
  /** One line is enough while it is idle. */
  compact?: boolean;
  onChangeManager(agent: Agent): void;
  /** Ends the line of its status. */
  children: ReactNode;
}

export function AgentCard({ agent, stale, focusId, passing, compact, onChangeManager, children }: Props) {
  const change = useRef<HTMLButtonElement>(null);
  const focused = focusId === agent.id;
  useEffect(() => {
    if (focused) change.current?.focus();
  }, [focused]);
  const maySetUp = useMaySetUp();
  const drag = useDraggable({ id: agent.id, disabled: stale || !maySetUp });
  const drop = useDroppable({ id: agent.id });
  const brief = compact && agent.status === "idle";
  return (
    <article
      ref={(node) => {
        drag.setNodeRef(node);
        drop.setNodeRef(node);
      }}
      aria-label={agent.name}
      className={clsx(
        "relative flex w-80 shrink-0 flex-col justify-center gap-1 rounded-lg border px-3 xl:w-64",
        brief ? "h-9" : "h-16",
        passing ? "bg-panel" : "bg-raised",
        agent.currentRunId ? "border-accent/60" : "border-edge",
        agent.status === "pending_approval" && "border-dashed",
        !stale && "cursor-grab",
        drag.isDragging && "opacity-40",
        drop.isOver && !drag.isDragging && "outline-2 outline-accent",
      )}
      {...drag.listeners}
    >
      <div className="truncate pr-5 text-muted text-sm" title={`${agent.name}\n${agent.title || agent.role}`}>
        <Link
          href={`/agents/${agent.id}`}
          draggable={false}
          className={clsx("mr-2 text-base hover:underline", !passing && "font-medium text-ink")}
        >
          {agent.name}
        </Link>
        {agent.title || agent.role}
      </div>
      <div className={brief ? "sr-only" : "flex items-center gap-1.5 text-sm"}>
        <Status
          status={agent.status}
          iconOnly={agent.status === "running" && agent.currentTaskId !== null}
          className="text-muted"
        />
        {agent.currentTaskId && <TaskLink id={agent.currentTaskId} />}
        {children}
      </div>
      <SetUpOnly>
        <Button
          ref={change}
          variant="quiet"
          icon={CornerLeftUp}
          aria-label={`Change the manager of ${agent.name}`}
          title="Change manager"
          disabled={stale}
          className="absolute top-0.75 right-1"
          onClick={() => onChangeManager(agent)}
        />
      </SetUpOnly>
    </article>
  );
}
