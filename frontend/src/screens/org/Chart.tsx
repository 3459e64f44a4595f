import {
  type Announcements,
  type CollisionDetection,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  PointerSensor,
  pointerWithin,
  useDndContext,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { User, X } from "lucide-react";
import { useState } from "react";
import type { Agent } from "@/api/records";
import { forestOf, type Tree } from "@/records/forest";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { AgentCard } from "./AgentCard";
import { ManagerDialog, setManager } from "./ManagerDialog";

const top = "top";

/** A card that is scrolled out of view may lie behind the top bar, so the bar wins. */
const underPointer: CollisionDetection = (drag) => {
  const hits = pointerWithin(drag);
  return hits.some(({ id }) => id === top) ? [{ id: top }] : hits;
};

// The library's own announcements read out ids. Without a pointer, the way is each card's dialog.
const silence = () => undefined;
const announcements: Announcements = {
  onDragStart: silence,
  onDragOver: silence,
  onDragEnd: silence,
  onDragCancel: silence,
};

/** Reports stand beside their manager, or in a narrow window indented below it, so a large company is a plain scroll. */
export function Chart({ agents, stale }: { agents: Agent[]; stale: boolean }) {
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 5 } }));
  const [chosen, setChosen] = useState<Agent>();
  const [asking, setAsking] = useState(false);
  const move = useMutation({ mutationFn: setManager });
  const drop = ({ active, over }: DragEndEvent) => {
    const agent = agents.find(({ id }) => id === active.id);
    if (!agent || !over || over.id === agent.id) return;
    const reportsTo = over.id === top ? null : String(over.id);
    if (reportsTo !== agent.reportsTo) move.mutate({ agent, reportsTo });
  };
  const forest = forestOf(agents, ({ reportsTo }) => reportsTo);
  const shared = {
    stale,
    focusId: asking ? undefined : chosen?.id,
    onChangeManager: (agent: Agent) => {
      setChosen(agent);
      setAsking(true);
    },
  };
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={underPointer}
      accessibility={{ announcements }}
      autoScroll={{ threshold: { x: 0.06, y: 0.1 } }}
      onDragStart={() => {
        move.reset();
        setChosen(undefined);
      }}
      onDragEnd={drop}
    >
      <Top />
      <div className="relative flex min-h-0 flex-1 flex-col">
        <section aria-label="Org chart" className="relative min-h-0 flex-1 select-none overflow-auto bg-panel">
          <ul className="flex flex-wrap items-start gap-x-8 gap-y-3 p-4">
            {forest.map((tree) => (
              <Branch
                key={tree.record.id}
                tree={tree}
                className={clsx(tree.below.length > 0 && "min-w-full")}
                {...shared}
              />
            ))}
          </ul>
        </section>
        {move.error && (
          <div className="absolute inset-x-4 bottom-4 mx-auto max-w-xl rounded-md bg-raised shadow-lg">
            <Notice tone="bad">
              <p className="pr-6">
                {move.variables.agent.name} was not moved. {move.error.message}
              </p>
            </Notice>
            <Button
              variant="quiet"
              icon={X}
              aria-label="Dismiss"
              className="absolute top-1 right-1"
              onClick={() => move.reset()}
            />
          </div>
        )}
      </div>
      <DragOverlay dropAnimation={null}>
        <Lifted agents={agents} />
      </DragOverlay>
      {asking && chosen && <ManagerDialog agent={chosen} onClose={() => setAsking(false)} />}
    </DndContext>
  );
}

function Top() {
  const { setNodeRef, isOver, active } = useDroppable({ id: top });
  return (
    <div
      ref={setNodeRef}
      className={clsx(
        "flex h-11 shrink-0 items-center gap-2 border-b px-4",
        isOver && "bg-accent/10 outline-2 outline-accent -outline-offset-2",
      )}
    >
      <User aria-hidden className="size-3.5 text-muted" />
      <span className="font-medium">You</span>
      <span className="ml-auto text-muted text-sm">
        {active ? "Drop here to have it report to you." : "Drag an agent onto its new manager, or onto this bar."}
      </span>
    </div>
  );
}

function Lifted({ agents }: { agents: Agent[] }) {
  const { active } = useDndContext();
  return (
    <div className="h-full cursor-grabbing truncate rounded-lg border border-accent bg-raised/70 px-3 py-2 font-medium shadow-lg">
      {agents.find(({ id }) => id === active?.id)?.name}
    </div>
  );
}

/** The line from a manager to one report: across to the report, and down to the next one. */
const reportingLine = clsx(
  "relative pl-4 not-last:pb-3",
  "before:absolute before:top-8 before:left-0 before:w-4 before:border-edge before:border-t xl:first:before:-left-4 xl:first:before:w-8",
  "after:absolute after:top-8 after:left-0 after:h-full after:border-edge after:border-l xl:last:after:hidden",
  "max-xl:after:-top-3 max-xl:last:after:h-11",
);

interface BranchProps {
  tree: Tree<Agent>;
  className: string;
  stale: boolean;
  focusId?: string;
  onChangeManager(agent: Agent): void;
}

function Branch({ tree: { record, below }, className, ...shared }: BranchProps) {
  return (
    <li className={clsx("flex shrink-0 items-start max-xl:flex-col", className)}>
      <AgentCard agent={record} {...shared} />
      {below.length > 0 && (
        <ul aria-label={`Reports of ${record.name}`} className="pl-4 max-xl:pt-3">
          {below.map((tree) => (
            <Branch key={tree.record.id} tree={tree} className={reportingLine} {...shared} />
          ))}
        </ul>
      )}
    </li>
  );
}
