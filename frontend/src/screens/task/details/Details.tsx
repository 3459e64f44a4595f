import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { taskRunsQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { Handoff } from "@/records/run/Handoff";
import { Attachments } from "./Attachments";
import { Criteria } from "./Criteria";
import { Operations } from "./Operations";
import { Relations } from "./Relations";
import { Runs } from "./Runs";
import { Sessions } from "./Sessions";
import { TaskBranch } from "./TaskBranch";
import { TaskFacts } from "./TaskFacts";
import { TaskLimits } from "./TaskLimits";
import { TaskModel } from "./TaskModel";

export function Details(props: { task: Task; stale: boolean }) {
  const { task } = props;
  const lastWork = useQuery(taskRunsQuery(task.id)).data?.find(({ kind }) => kind === "work" || kind === "review");
  return (
    <div className="divide-y">
      <TaskFacts {...props} />
      <TaskModel {...props} />
      <TaskBranch {...props} />
      <Criteria {...props} />
      <Relations {...props} />
      <TaskLimits {...props} />
      <Attachments taskId={task.id} />
      {lastWork?.handoffPath && (
        <Folded tab="handoff" title="Progress notes">
          <div className="px-4 py-3">
            <Handoff runId={lastWork.id} />
          </div>
        </Folded>
      )}
      <Folded tab="runs" title="Runs">
        <Runs {...props} />
      </Folded>
      <Folded tab="operations" title="Jobs">
        <Operations task={task} />
      </Folded>
      <Folded tab="sessions" title="Conversations with the model">
        <Sessions task={task} />
      </Folded>
    </div>
  );
}

const scrollTo = (element: HTMLElement | null) => void element?.scrollIntoView();

/** A part that is read only once it is opened, as it is by an address such as ?tab=runs. */
function Folded({ tab, title, children }: { tab: string; title: string; children: ReactNode }) {
  const wanted = useSearchParams()[0].get("tab") === tab;
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? wanted;
  return (
    <details open={open} onToggle={({ currentTarget }) => currentTarget.open !== open && choose(!open)}>
      <summary className="px-4 py-2.5 font-medium text-muted text-sm">{title}</summary>
      {open && (
        <section ref={wanted ? scrollTo : undefined} aria-label={title} className="flex flex-col border-t">
          {children}
        </section>
      )}
    </details>
  );
}
