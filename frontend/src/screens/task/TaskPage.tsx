import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import { taskQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { useCompanyOf } from "@/records/company/current";
import { blockingRun, Cause } from "@/records/run/Cause";
import { Handoff } from "@/records/run/Handoff";
import { Escalation } from "@/records/task/Escalation";
import { Returned, ReviewBar } from "@/records/task/ReviewBar";
import { TaskActions } from "@/records/task/TaskActions";
import { Crumb } from "@/ui/Crumb";
import { Section, WithDetails } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Attachments } from "./Attachments";
import { RemoveTask } from "./RemoveTask";
import { TaskBranch } from "./TaskBranch";
import { TaskDetails } from "./TaskDetails";
import { TaskLimits } from "./TaskLimits";
import { TaskTabs } from "./TaskTabs";
import { Title } from "./Title";
import { useShownRun } from "./tabs/useShownRun";
import { Waiting } from "./Waiting";

export default function TaskPage() {
  const query = useQuery(taskQuery(useParams<{ key: string }>().key));
  const stale = useStale(query);
  return (
    <Loaded what="the task" query={query}>
      {(task) => <TaskView key={task.id} task={task} stale={stale} />}
    </Loaded>
  );
}

function TaskView({ task, stale }: { task: Task; stale: boolean }) {
  useCompanyOf(task);
  const runs = useShownRun(task.id);
  const { latest, shown } = runs;
  const blocked = task.status === "blocked";
  const actions = <TaskActions task={task} stale={stale} />;
  const details = (
    <>
      <TaskDetails task={task} stale={stale} />
      <TaskBranch task={task} stale={stale} />
      <TaskLimits task={task} stale={stale} />
      <Attachments taskId={task.id} />
      {shown?.handoffPath && (
        <Section title="Handoff">
          <Handoff runId={shown.id} />
        </Section>
      )}
    </>
  );
  const lead = (
    <>
      <Crumb href="/tasks">Tasks</Crumb>
      <span className="shrink-0 text-muted">{task.key}</span>
    </>
  );
  return (
    <Screen
      title={task.title}
      heading={<Title task={task} stale={stale} />}
      lead={lead}
      actions={
        <>
          {!blocked && actions}
          <RemoveTask task={task} stale={stale} />
        </>
      }
    >
      <WithDetails details={details}>
        {blocked && (
          <Cause status="blocked" reason={task.blockedReason} run={blockingRun(task, latest)} actions={actions} />
        )}
        {blocked && <Escalation task={task} lastRun={latest} />}
        {task.status === "in_review" ? <ReviewBar task={task} stale={stale} /> : <Waiting task={task} />}
        {(task.status === "todo" || task.status === "in_progress") && <Returned task={task} />}
        <TaskTabs task={task} stale={stale} runs={runs} />
      </WithDetails>
    </Screen>
  );
}
