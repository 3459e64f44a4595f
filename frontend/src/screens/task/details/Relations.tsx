import { Plus } from "lucide-react";
import { useId } from "react";
import { Link } from "wouter";
import { usePaged } from "@/api/lists";
import { type TaskFilter, tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { editTask, readTask } from "@/api/writes";
import { AgentName } from "@/records/agent/AgentName";
import { ChosenTask } from "@/records/task/ChosenTask";
import { openNewTask } from "@/records/task/NewTask";
import { TaskLabel, TaskSearch } from "@/records/task/TaskSearch";
import { useFieldAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Details";
import { FieldError } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";

interface Props {
  task: Task;
  stale: boolean;
}

/** A task's subtasks, and what it waits for or holds up. */
export function Relations(props: Props) {
  const { task, stale } = props;
  const addSubtask = () => openNewTask({ parentId: task.id, projectId: task.projectId, workspaceId: task.workspaceId });
  const add = <Button variant="quiet" icon={Plus} aria-label="Add a subtask" disabled={stale} onClick={addSubtask} />;
  return (
    <>
      <Section title="Subtasks" action={add}>
        <Related task={task} filter={{ parentId: task.id }} none="No subtasks." />
      </Section>
      <Blockers {...props} />
      <Section title="Blocks">
        <Related task={task} filter={{ blockerId: task.id }} none="No task waits for this one." />
      </Section>
    </>
  );
}

function Blockers({ task, stale }: Props) {
  const errorId = useId();
  // The API takes the whole list, so it is read afresh: an agent may just have added to it.
  const { mutate, isPending, refusal } = useFieldAction(async ({ id, blocks }: { id: string; blocks: boolean }) => {
    const others = (await readTask(task.id)).blockerIds.filter((other) => other !== id);
    await editTask(task.id, { blockerIds: blocks ? [...others, id] : others });
  });
  return (
    <Section title="Blocked by">
      <div>
        {task.blockerIds.map((id) => (
          <ChosenTask
            key={id}
            id={id}
            linked
            disabled={stale || isPending}
            onUnlink={() => mutate({ id, blocks: false })}
          />
        ))}
      </div>
      <TaskSearch
        aria-label="Add a blocker"
        aria-invalid={refusal ? true : undefined}
        aria-describedby={refusal ? errorId : undefined}
        placeholder="Add a task that must end first"
        disabled={stale}
        readOnly={isPending}
        except={[task.id, ...task.blockerIds]}
        onPick={({ id }) => mutate({ id, blocks: true })}
      />
      {refusal && <FieldError id={errorId}>{refusal.message}</FieldError>}
    </Section>
  );
}

function Related({ task, filter, none }: { task: Task; filter: TaskFilter; none: string }) {
  const { query, loadMore } = usePaged(tasksQuery(task.companyId, { ...filter, order: "oldest" }));
  return (
    <Loaded what="these tasks" query={query}>
      {(tasks) => (
        <div>
          {tasks.length === 0 && <p className="text-muted">{none}</p>}
          {tasks.map((other) => (
            <Link
              key={other.id}
              href={`/tasks/${other.key}`}
              className="flex h-7 items-center gap-2 rounded hover:text-accent"
            >
              <TaskLabel task={other} />
              <span className="ml-auto max-w-32 shrink-0 truncate text-muted">
                <AgentName id={other.assigneeAgentId} />
              </span>
            </Link>
          ))}
          {query.hasNextPage && (
            <Button disabled={!loadMore} onClick={() => loadMore?.()}>
              Show more
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}
