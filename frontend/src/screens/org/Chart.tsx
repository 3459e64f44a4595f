import {
  type Announcements,
  type CollisionDetection,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  useDndContext,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { User, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Agent } from "@/api/records";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { treesOf } from "@/ui/tree";
import { Branch } from "./Branch";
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

/** A company of more agents than this starts with only its top two levels open. */
const large = 40;

/** The agents with some ids, and all their managers. */
function withManagers(agents: Agent[], ids: Set<string>) {
  const managers = new Map(agents.map(({ id, reportsTo }) => [id, reportsTo]));
  const kept = new Set(ids);
  for (const id of kept) kept.add(managers.get(id) ?? id);
  return agents.filter(({ id }) => kept.has(id));
}

/** Reports stand beside their manager, or in a narrow window indented below it. With matches, only those and their managers show. */
export function Chart({ agents, matches, stale }: { agents: Agent[]; matches?: Set<string>; stale: boolean }) {
  const sensors = useSensors(useSensor(MouseSensor, { activationConstraint: { distance: 5 } }));
  const [chosen, setChosen] = useState<Agent>();
  const [asking, setAsking] = useState(false);
  const [startsFolded] = useState(agents.length > large);
  const [folds, setFolds] = useState<Record<string, boolean>>({});
  // An agent that is moved stays in sight.
  const reveal = (id: string | null) => {
    const line = withManagers(agents, new Set(id ? [id] : []));
    setFolds((folds) => ({ ...folds, ...Object.fromEntries(line.map(({ id }) => [id, false])) }));
  };
  const move = useMutation({ mutationFn: setManager, onSuccess: (_, { reportsTo }) => reveal(reportsTo) });
  const drop = ({ active, over }: DragEndEvent) => {
    const agent = agents.find(({ id }) => id === active.id);
    if (!agent || !over || over.id === agent.id) return;
    const reportsTo = over.id === top ? null : String(over.id);
    if (reportsTo !== agent.reportsTo) move.mutate({ agent, reportsTo });
  };
  const trees = treesOf(matches ? withManagers(agents, matches) : agents, ({ reportsTo }) => reportsTo);
  const foldAll = (folded: boolean) =>
    setFolds(Object.fromEntries(agents.map(({ id, reportsTo }) => [id, folded && reportsTo !== null])));
  const shared = {
    stale,
    matches,
    isFolded: ({ id, reportsTo }: Agent) => folds[id] ?? (startsFolded && reportsTo !== null),
    onFold: ({ id }: Agent, folded: boolean) => setFolds({ ...folds, [id]: folded }),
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
      <Top count={matches ? `${matches.size} of ${agents.length}` : String(agents.length)}>
        {!matches && trees.some(({ below }) => below.some((report) => report.below.length > 0)) && (
          <>
            <Button variant="quiet" onClick={() => foldAll(false)}>
              Open all
            </Button>
            <Button variant="quiet" onClick={() => foldAll(true)}>
              Fold all
            </Button>
          </>
        )}
      </Top>
      <div className="relative flex min-h-0 flex-1 flex-col">
        <section aria-label="Org chart" className="relative min-h-0 flex-1 select-none overflow-auto bg-panel">
          {trees.length === 0 && <p className="p-4 text-muted">No agent matches.</p>}
          <ul className="flex flex-wrap items-start gap-x-8 gap-y-3 p-4">
            {trees.map((tree) => (
              <Branch
                key={tree.record.id}
                tree={tree}
                className={clsx(tree.below.length > 0 && "w-full min-w-min")}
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
      {asking && chosen && <ManagerDialog agent={chosen} onMoved={reveal} onClose={() => setAsking(false)} />}
    </DndContext>
  );
}

function Top({ count, children }: { count: string; children: ReactNode }) {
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
      <span role="status" className="mr-2 text-muted">
        and {count} {count === "1" ? "agent" : "agents"}
      </span>
      {children}
      <span className="ml-auto truncate text-muted text-sm pointer-coarse:hidden">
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
