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
import { Fact, Facts, Section } from "@/ui/Details";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { SavedFact } from "./SavedFact";

/** Each field is saved alone as it is chosen, so that it undoes no change made elsewhere. */
export function TaskFacts({ task, stale }: { task: Task; stale: boolean }) {
  const choices = useTaskChoices();
  const { move, question } = useTaskMove();
  const edit = (fields: Schemas["TaskFields"]) => editTask(task.id, fields);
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
        <SavedFact label="Assignee" save={(id) => assignTask(task, id)}>
          {(choose, marks) => (
            <ChoiceMenu {...look} {...marks} value={task.assigneeAgentId} options={choices.assignee} onChange={choose}>
              <span>
                <AgentName id={task.assigneeAgentId} none="Unassigned" />
              </span>
            </ChoiceMenu>
          )}
        </SavedFact>
        <SavedFact label="Reviewer" save={(reviewerAgentId) => edit({ reviewerAgentId })}>
          {(choose, marks) => (
            <ChoiceMenu
              {...look}
              {...marks}
              value={task.reviewerAgentId}
              options={choices.assignee.map((choice) => (choice.value ? choice : { ...choice, label: "No reviewer" }))}
              onChange={choose}
            >
              <span>
                <AgentName id={task.reviewerAgentId} none="No reviewer" />
              </span>
            </ChoiceMenu>
          )}
        </SavedFact>
        <SavedFact label="Priority" save={(priority) => edit({ priority: priority as Task["priority"] })}>
          {(choose, marks) => (
            <ChoiceMenu {...look} {...marks} value={task.priority} options={choices.priority} onChange={choose}>
              <Priority priority={task.priority} />
            </ChoiceMenu>
          )}
        </SavedFact>
        <SavedFact label="Project" save={(projectId) => edit({ projectId })}>
          {(choose, marks) => (
            <ChoiceMenu {...look} {...marks} value={task.projectId} options={choices.project} onChange={choose}>
              <span>
                <ProjectName id={task.projectId} none="No project" />
              </span>
            </ChoiceMenu>
          )}
        </SavedFact>
        <SavedFact label="Workspace" save={(workspaceId) => edit({ workspaceId })}>
          {(choose, marks) => (
            <ChoiceMenu {...look} {...marks} value={task.workspaceId} options={choices.workspace} onChange={choose}>
              <span>
                <WorkspaceName id={task.effectiveWorkspaceId} none="The agent's own folder" />
                {task.effectiveWorkspaceId && !task.workspaceId && <span className="text-muted"> (auto)</span>}
              </span>
            </ChoiceMenu>
          )}
        </SavedFact>
        <SavedFact label="Parent" save={(parentId) => edit({ parentId })}>
          {(choose, marks) => (
            <div className="-my-1 flex min-w-0 flex-1">
              {task.parentId ? (
                <ChosenTask linked id={task.parentId} disabled={stale} onUnlink={() => choose("")} />
              ) : (
                <TaskSearch
                  aria-label="Parent"
                  {...marks}
                  placeholder="No parent"
                  className="-ml-2.75 h-7! not-focus:border-transparent hover:bg-hover"
                  disabled={stale}
                  except={[task.id]}
                  onPick={({ id }) => choose(id)}
                />
              )}
            </div>
          )}
        </SavedFact>
        <Fact label="Created">
          <RelativeTime at={task.createdAt} />
        </Fact>
      </Facts>
      {question}
    </Section>
  );
}
