import { Columns2, Play } from "lucide-react";
import { useSearchParams } from "wouter";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { resumeTask } from "@/api/writes";
import { useAgents } from "@/records/agent/queries";
import { useLacksAgent } from "@/records/agent/successor";
import { RaiseBudgetButton } from "@/records/budget/RaiseBudget";
import { AcceptButton } from "@/records/review/AcceptButton";
import { PullRequestButton } from "@/records/review/PullRequestDialog";
import { isPushed, isTurnedDown } from "@/records/review/pullRequest";
import { MarkDoneButton, ReviewAgainButton, SendBackButton } from "@/records/review/ReviewActions";
import { assignTask } from "@/records/task/changeTask";
import { HandBackButtons } from "@/records/task/HandBack";
import { ResumeButton } from "@/records/task/Resume";
import { CancelButton, ReopenButton, StartNowButton, StopButton } from "@/records/task/TaskActions";
import { ChoiceMenu, useTaskChoices } from "@/records/task/taskChoices";
import { WebLink } from "@/text/WebLink";
import { ActionButton, useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { useNarrow } from "@/ui/device";

interface Props {
  task: Task;
  stale: boolean;
}

/** The waits that a resume cuts short. */
const retried = ["rate_limit", "provider", "sign_in", "setup", "target", "remote"];

/** What the person most likely wants to do with a task now, if anything. */
export function NextAction(props: Props) {
  const { task, stale } = props;
  const lacksAgent = useLacksAgent(task);
  const doer = byId(useAgents(), task.status === "in_review" ? task.reviewerAgentId : task.assigneeAgentId);
  if (task.takenOver) return <HandBackButtons {...props} />;
  if (task.waiting?.for === "budget" && task.spentBudget) {
    return <RaiseBudgetButton companyId={task.companyId} budget={task.spentBudget} stale={stale} />;
  }
  if (task.waiting?.for === "agent_paused" && doer?.status === "paused") {
    return (
      <ActionButton
        variant="primary"
        icon={Play}
        disabled={stale}
        act={() => api.POST("/agents/{id}/resume", at(doer.id))}
      >
        Resume agent
      </ActionButton>
    );
  }
  if (retried.includes(task.waiting?.for ?? "")) {
    return (
      <ActionButton icon={Play} disabled={stale} act={() => resumeTask(task.id)}>
        Try now
      </ActionButton>
    );
  }
  switch (task.status) {
    case "backlog":
      return lacksAgent ? <Assign {...props} /> : <StartNowButton {...props} />;
    case "todo":
      return lacksAgent && <Assign {...props} />;
    case "in_progress":
      return <StopButton taskId={task.id} stale={stale} />;
    case "blocked":
      return isTurnedDown(task) ? <AfterClosing {...props} /> : <ResumeButton {...props} />;
    case "in_review":
      return <AfterReview {...props} />;
    default:
      return <ReopenButton {...props} />;
  }
}

function Assign({ task, stale }: Props) {
  const agents = useTaskChoices().assignee.filter(({ value }) => value);
  const assign = useAction((assigneeAgentId: string) => assignTask(task, assigneeAgentId));
  return (
    <ChoiceMenu disabled={stale || agents.length === 0} options={agents} onChange={assign.mutate}>
      Assign
    </ChoiceMenu>
  );
}

function AfterClosing(props: Props) {
  return (
    <>
      <CancelButton {...props} />
      <SendBackButton {...props} variant="secondary" />
      <PullRequestButton {...props} />
    </>
  );
}

function AfterReview(props: Props) {
  const { task, stale } = props;
  const [params, setParams] = useSearchParams();
  const narrow = useNarrow();
  if (task.operationId) return <StopButton taskId={task.id} stale={stale} />;
  if (task.hasRivals) {
    return (
      params.get("tab") !== "tries" && (
        <Button variant="primary" icon={Columns2} onClick={() => setParams({ tab: "tries" })}>
          Compare
        </Button>
      )
    );
  }
  if (isPushed(task)) {
    return task.pullRequest?.url ? (
      <WebLink
        href={task.pullRequest.url}
        className="whitespace-nowrap py-1 font-medium text-accent underline underline-offset-2"
      >
        See the pull request
      </WebLink>
    ) : (
      <MarkDoneButton {...props} />
    );
  }
  if (task.reviewStatus === "outdated") return <ReviewAgainButton {...props} />;
  if (task.reviewStatus === "failed") return <SendBackButton {...props} variant="primary" />;
  return (
    <>
      {narrow && <SendBackButton {...props} variant="secondary" />}
      <AcceptButton task={task} variant="primary" disabled={stale} />
    </>
  );
}
