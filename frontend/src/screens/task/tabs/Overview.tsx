import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { usePaged } from "@/api/lists";
import { type TaskFilter, tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { editTask, readTask } from "@/api/writes";
import { AgentName } from "@/records/agent/AgentName";
import { ChosenTask } from "@/records/task/ChosenTask";
import { openNewTask } from "@/records/task/NewTask";
import { TaskLabel, TaskSearch } from "@/records/task/TaskSearch";
import { Markdown } from "@/text/Markdown";
import { useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Criteria } from "./Criteria";
import type { TabProps } from "./TabProps";
import { TextEditor } from "./TextEditor";

export function Overview(props: TabProps) {
  const { task, stale } = props;
  const addSubtask = () => openNewTask({ parentId: task.id, projectId: task.projectId, workspaceId: task.workspaceId });
  const add = <Button variant="quiet" icon={Plus} aria-label="Add a subtask" disabled={stale} onClick={addSubtask} />;
  return (
    <div className="divide-y">
      <Description {...props} />
      <Criteria task={task} stale={stale} />
      <Section title="Subtasks" action={add}>
        <Related task={task} filter={{ parentId: task.id }} none="No subtasks." />
      </Section>
      <Blockers {...props} />
      <Section title="Blocks">
        <Related task={task} filter={{ blockerId: task.id }} none="No task waits for this one." />
      </Section>
    </div>
  );
}

function Description({ task, stale }: TabProps) {
  const [editing, setEditing] = useState(false);
  const edit = (
    <Button
      variant="quiet"
      icon={Pencil}
      aria-label="Edit the description"
      disabled={stale}
      onClick={() => setEditing(true)}
    />
  );
  const text = task.description ? <Markdown text={task.description} /> : <p className="text-muted">No description.</p>;
  return (
    <Section title="Description" action={edit}>
      {editing ? (
        <TextEditor
          label="Description"
          text={task.description}
          save={(description) => editTask(task.id, { description })}
          onClose={() => setEditing(false)}
        />
      ) : (
        text
      )}
    </Section>
  );
}

function Blockers({ task, stale }: TabProps) {
  // The API takes the whole list, so it is read afresh: an agent may just have added to it.
  const { mutate, isPending } = useAction(async ({ id, blocks }: { id: string; blocks: boolean }) => {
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
        placeholder="Add a task that must end first"
        disabled={stale}
        readOnly={isPending}
        except={[task.id, ...task.blockerIds]}
        onPick={({ id }) => mutate({ id, blocks: true })}
      />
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
