import { DndContext, DragOverlay, MouseSensor, pointerWithin, TouchSensor, useSensor, useSensors } from "@dnd-kit/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { TaskFilter } from "@/api/queries";
import { isFiltered } from "@/api/queries";
import type { Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { useCompany } from "@/records/company/current";
import { statusAfterMove } from "@/records/task/effects";
import { useTaskMove } from "@/records/task/useTaskMove";
import { useTouch } from "@/ui/device";
import { statusLabel } from "@/ui/Status";
import { CardFace } from "./Card";
import { Column } from "./Column";
import { columnsOf, countsQuery } from "./queries";
import { useCarry } from "./useCarry";

/** A shorter way is a click. */
const mouse = { activationConstraint: { distance: 5 } };

/** A finger that moves at once scrolls the board. */
const finger = { activationConstraint: { delay: 300, tolerance: 8 } };

/** The library would read out ids. The board's own status line says it in names. */
const silent = () => undefined;
const accessibility = {
  restoreFocus: false,
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
};

export default function Board({ filter }: { filter: TaskFilter }) {
  const companyId = useCompany().id;
  const statuses = columnsOf(filter);
  const counts = useQuery(countsQuery(companyId));
  const countsApply = !isFiltered({ ...filter, status: undefined }) && counts.failureCount === 0;
  const { move, question } = useTaskMove();
  const [dragged, setDragged] = useState<Task>();
  // Tasks as they will be once their move is stored.
  const [moving, setMoving] = useState<Task[]>([]);

  const drop = async (task: Task, to: Task["status"]) => {
    if (to === task.status) return;
    const moved = { ...task, status: statusAfterMove(to), blockedReason: null, waiting: undefined };
    setMoving((tasks) => [...tasks.filter(({ id }) => id !== task.id), moved]);
    await move(task, to);
    // The card stays where it was dropped until every column knows, so that it does not jump back and forth.
    await queryClient.refetchQueries({ queryKey: ["task", "of", companyId], type: "active" });
    setMoving((tasks) => tasks.filter((other) => other !== moved));
  };
  const hint = useTouch()
    ? "Hold a card to drag it."
    : "Drag a card, or lift it with Space and choose a column with the arrow keys.";
  const { carried, handlers } = useCarry(statuses, drop);

  return (
    <DndContext
      sensors={useSensors(useSensor(MouseSensor, mouse), useSensor(TouchSensor, finger))}
      collisionDetection={pointerWithin}
      accessibility={accessibility}
      onDragStart={({ active }) => setDragged(active.data.current as Task)}
      onDragCancel={() => setDragged(undefined)}
      onDragEnd={({ over }) => {
        setDragged(undefined);
        if (dragged && over) void drop(dragged, over.id as Task["status"]);
      }}
    >
      <div className="relative flex min-h-0 flex-1 select-none gap-2 overflow-x-auto scroll-px-3 px-3 pt-3 pb-1">
        {statuses.map((status) => (
          <Column
            key={status}
            status={status}
            filter={filter}
            total={countsApply ? counts.data?.[status] : undefined}
            moving={moving}
            liftedId={(dragged ?? carried?.task)?.id}
            targeted={carried?.to === status}
            handlers={handlers}
          />
        ))}
      </div>
      <p role="status" className="shrink-0 px-4 py-1.5 text-muted text-sm">
        {carried
          ? `Move ${carried.task.key} to ${statusLabel(carried.to)}? Space drops it, Escape puts it back.`
          : hint}
      </p>
      <DragOverlay dropAnimation={null}>
        {dragged && (
          <div className="cursor-grabbing rounded-md shadow-lg">
            <CardFace task={dragged} />
          </div>
        )}
      </DragOverlay>
      {question}
    </DndContext>
  );
}
