import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { taskQuery } from "@/api/queries";

/** A task's key and title. It costs one request for each task, so it does not suit the rows of a long list. */
export function TaskLink({ id }: { id: string }) {
  const task = useQuery(taskQuery(id)).data;
  return (
    task && (
      <Link href={`/tasks/${task.key}`} title={task.title} draggable={false} className="truncate hover:underline">
        <span className="text-accent">{task.key}</span> {task.title}
      </Link>
    )
  );
}
