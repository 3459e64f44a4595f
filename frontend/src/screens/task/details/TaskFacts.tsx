import type { Schemas, Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { AgentName } from "@/records/agent/AgentName";
import { ProjectName } from "@/records/project/ProjectName";
import { ChosenTask } from "@/records/task/ChosenTask";
import { assignTask } from "@/records/task/changeTask";
import { Priority } from "@/records/task/Priority";
import { TaskSearch } from "@/records/task/TaskSearch";
import { ChoiceMenu, useTaskChoices } from "@/records/task/taskChoices";
import { useTaskMove } from "@/records/task/useTaskMove";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { useAction } from "@/ui/Action";
import { Fact, Facts, Section } from "@/ui/Details";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";

/** Each field is saved alone as it is chosen, so that it undoes no change made elsewhere. */
export function TaskFacts({ task, stale }: { task: Task; stale: boolean }) {
  const choices = useTaskChoices();
  const { move, question } = useTaskMove();
  const edit = useAction((fields: Schemas["TaskFields"]) => editTask(task.id, fields)).mutate;
  const assign = useAction((agentId: string) => assignTask(task, agentId || null)).mutate;
  const look = {
    variant: "quiet",
    disabled: stale,
    className: "-my-1 -ml-2.5 min-w-0 shrink! font-normal! text-ink!",
  } as const;
  return (
    <Section title="Task">
      <Facts>
        <Fact label="Status">
          <ChoiceMenu {...look} value={task.status} options={choices.status} onChange={(to) => move(task, to)}>
            <Status status={task.status} />
          </ChoiceMenu>
        </Fact>
        <Fact label="Assignee">
          <ChoiceMenu {...look} value={task.assigneeAgentId} options={choices.assignee} onChange={(id) => assign(id)}>
            <span>
              <AgentName id={task.assigneeAgentId} none="Unassigned" />
            </span>
          </ChoiceMenu>
        </Fact>
        <Fact label="Reviewer">
          <ChoiceMenu
            {...look}
            value={task.reviewerAgentId}
            options={choices.assignee.map((choice) => (choice.value ? choice : { ...choice, label: "No reviewer" }))}
            onChange={(id) => edit({ reviewerAgentId: id || null })}
          >
            <span>
              <AgentName id={task.reviewerAgentId} none="No reviewer" />
            </span>
          </ChoiceMenu>
        </Fact>
        <Fact label="Priority">
          <ChoiceMenu
            {...look}
            value={task.priority}
            options={choices.priority}
            onChange={(priority) => edit({ priority })}
          >
            <Priority priority={task.priority} />
          </ChoiceMenu>
        </Fact>
        <Fact label="Project">
          <ChoiceMenu
            {...look}
            value={task.projectId}
            options={choices.project}
            onChange={(id) => edit({ projectId: id || null })}
          >
            <span>
              <ProjectName id={task.projectId} none="No project" />
            </span>
          </ChoiceMenu>
        </Fact>
        <Fact label="Workspace">
          <ChoiceMenu
            {...look}
            value={task.workspaceId}
            options={choices.workspace}
            onChange={(id) => edit({ workspaceId: id || null })}
          >
            <span>
              <WorkspaceName id={task.effectiveWorkspaceId} none="The agent's own folder" />
              {task.effectiveWorkspaceId && !task.workspaceId && <span className="text-muted"> (auto)</span>}
            </span>
          </ChoiceMenu>
        </Fact>
        <Fact label="Parent">
          <div className="-my-1 flex min-w-0 flex-1">
            {task.parentId ? (
              <ChosenTask linked id={task.parentId} disabled={stale} onUnlink={() => edit({ parentId: null })} />
            ) : (
              <TaskSearch
                aria-label="Parent"
                placeholder="No parent"
                className="-ml-2.75 h-7! not-focus:border-transparent hover:bg-hover"
                disabled={stale}
                except={[task.id]}
                onPick={({ id }) => edit({ parentId: id })}
              />
            )}
          </div>
        </Fact>
        <Fact label="Created">
          <RelativeTime at={task.createdAt} />
        </Fact>
      </Facts>
      {question}
    </Section>
  );
}
