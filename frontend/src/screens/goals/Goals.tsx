import { FolderKanban, Pencil, Plus, Rocket, Target } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, at } from "@/api/client";
import type { Goal, Project } from "@/api/records";
import { useStale } from "@/live/connection";
import { AgentLink } from "@/records/agent/AgentLink";
import { useGoals } from "@/records/goal/queries";
import { useProjects } from "@/records/project/queries";
import { Progress } from "@/records/task/Progress";
import { TaskKey } from "@/records/task/TaskKey";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { type Tree, treesOf } from "@/ui/tree";
import { GoalDialog } from "./GoalDialog";
import { LaunchDialog } from "./LaunchDialog";

const columns = { Goal: "", Status: "w-28", Owner: "w-20 xl:w-36", Progress: "w-32 xl:w-52", Actions: "w-36" };

const indent = (depth: number) => ({ paddingLeft: Math.min(depth, 8) * 22 });

/** Held by the screen, since a row that moves in the tree would take its dialog with it. */
type Editing = { goal?: Goal; parentId?: string; launch?: boolean };

export default function Goals() {
  const query = useGoals();
  const stale = useStale(query);
  const [editing, setEditing] = useState<Editing>();
  const Editor = editing?.launch ? LaunchDialog : GoalDialog;
  const add = (
    <div className="flex gap-2">
      <Button icon={Plus} onClick={() => setEditing({})}>
        New goal
      </Button>
      <Button variant="primary" icon={Rocket} onClick={() => setEditing({ launch: true })}>
        Launch a new goal
      </Button>
    </div>
  );
  return (
    <Screen title="Goals" actions={add}>
      <Loaded what="the goals" query={query}>
        {(goals) =>
          goals.length === 0 ? (
            <Empty icon={Target} title="No goals yet" action={add}>
              A goal says what the work is for. Launch one, and its owner plans it, delegates the tasks and sees them
              through.
            </Empty>
          ) : (
            <RecordTable columns={columns}>
              {treesOf(goals, ({ parentId }) => parentId).map((tree) => (
                <GoalRows key={tree.record.id} tree={tree} depth={0} stale={stale} onEdit={setEditing} />
              ))}
            </RecordTable>
          )
        }
      </Loaded>
      {editing && <Editor {...editing} onClose={() => setEditing(undefined)} />}
    </Screen>
  );
}

interface RowsProps {
  tree: Tree<Goal>;
  depth: number;
  stale: boolean;
  onEdit(editing: Editing): void;
}

/** A goal, then its projects, then the goals below it. */
function GoalRows({ tree: { record: goal, below }, depth, stale, onEdit }: RowsProps) {
  const projects = useProjects().data?.filter(({ goalId }) => goalId === goal.id);
  return (
    <>
      <tr>
        <td>
          <div className="flex items-center gap-2" style={indent(depth)}>
            <Target aria-hidden className="size-3.5 shrink-0 text-muted" />
            <button
              type="button"
              title={goal.title}
              disabled={stale}
              className="truncate font-medium enabled:hover:underline"
              onClick={() => onEdit({ goal })}
            >
              {goal.title}
            </button>
            {goal.taskId && (
              <Link
                href={`/tasks/${goal.taskId}`}
                title="Its planning task"
                className="shrink-0 text-accent hover:underline"
              >
                <TaskKey id={goal.taskId} />
              </Link>
            )}
            <span className="min-w-0 flex-1 truncate text-muted text-sm">{plain(goal.description)}</span>
          </div>
        </td>
        <Standing record={goal} agentId={goal.ownerAgentId} />
        <td>
          <div className="flex">
            <Button
              variant="quiet"
              icon={Rocket}
              title="Launch"
              aria-label={`Launch ${goal.title}`}
              disabled={stale}
              onClick={() => onEdit({ goal, launch: true })}
            />
            <Button
              variant="quiet"
              icon={Plus}
              title="Add a goal below"
              aria-label={`Add a goal below ${goal.title}`}
              onClick={() => onEdit({ parentId: goal.id })}
            />
            <Button
              variant="quiet"
              icon={Pencil}
              title="Edit"
              aria-label={`Edit ${goal.title}`}
              disabled={stale}
              onClick={() => onEdit({ goal })}
            />
            <RemoveButton
              name={goal.title}
              effect="Its projects stay, and the goals below it move to the top. This cannot be undone."
              disabled={stale}
              act={() => api.DELETE("/goals/{id}", at(goal.id))}
            />
          </div>
        </td>
      </tr>
      {projects?.map((project) => (
        <tr key={project.id}>
          <td>
            <div className="flex items-center gap-2" style={indent(depth + 1)}>
              <FolderKanban role="img" aria-label="Project" className="size-3.5 shrink-0 text-muted" />
              <Link href={`/projects/${project.id}`} className="truncate hover:underline">
                {project.name}
              </Link>
            </div>
          </td>
          <Standing record={project} agentId={project.leadAgentId} />
          <td />
        </tr>
      ))}
      {below.map((tree) => (
        <GoalRows key={tree.record.id} tree={tree} depth={depth + 1} stale={stale} onEdit={onEdit} />
      ))}
    </>
  );
}

function Standing({ record, agentId }: { record: Goal | Project; agentId: string | null }) {
  return (
    <>
      <td>
        <Status status={record.status} className="align-top" />
      </td>
      <td>
        <AgentLink id={agentId} none="Nobody" />
      </td>
      <td>
        <Progress progress={record.progress} />
      </td>
    </>
  );
}
