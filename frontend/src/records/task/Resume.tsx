import { Play } from "lucide-react";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { readTask, resumeTask } from "@/api/writes";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { SuccessorField, useLacksAgent } from "@/records/agent/successor";
import { RaiseBudgetButton } from "@/records/budget/RaiseBudget";
import { useCompany } from "@/records/company/current";
import { ActionButton } from "@/ui/Action";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

interface Props {
  task: Task;
  stale?: boolean;
}

/** The main button of a blocked task. It also does away with whatever would keep the task from starting. */
export function ResumeButton({ task, stale }: Props) {
  const agent = byId(useAgents(), task.assigneeAgentId);
  const company = useCompany();
  const lacksAgent = useLacksAgent(task);
  if (lacksAgent) return <ResumeWithAnother task={task} stale={stale} variant="primary" />;
  if (task.spentBudget) {
    return (
      <RaiseBudgetButton
        companyId={task.companyId}
        budget={task.spentBudget}
        stale={stale}
        after={() => resumeIfStillBlocked(task)}
      />
    );
  }
  const pausedAgent = agent?.status === "paused" ? agent : undefined;
  const pausedCompany = company.status === "active" ? undefined : company;
  const paused = [pausedAgent?.name, pausedCompany?.name].filter(Boolean).join(" and ");
  const resume = async () => {
    await resumeTask(task.id);
    if (pausedAgent) await api.POST("/agents/{id}/resume", at(pausedAgent.id));
    if (pausedCompany) await api.POST("/companies/{id}/resume", at(pausedCompany.id));
  };
  return (
    <ActionButton
      variant="primary"
      icon={Play}
      title={paused ? `It cannot start while ${paused} is paused. The other tasks that wait go on too.` : undefined}
      disabled={stale}
      className="max-w-full"
      act={resume}
    >
      <span className="truncate">{paused ? `Resume, and unpause ${paused}` : "Resume"}</span>
    </ActionButton>
  );
}

/** A raise resumes only the tasks that the budget itself has stopped. */
async function resumeIfStillBlocked({ id, lastRunId }: Task) {
  const now = await readTask(id);
  if (now.status === "blocked" && now.lastRunId === lastRunId) await resumeTask(id);
}

/** The ways to resume a blocked task besides ResumeButton. */
export function OtherResumes({ task, stale }: Props) {
  if (useLacksAgent(task)) return null;
  // Another agent is of use under a spent budget only if that is the agent's own.
  const helps = !task.spentBudget || task.spentBudget.scope === "agent";
  return (
    <>
      {task.lastRunId && !task.spentBudget && (
        <ActionButton
          title="Leave the agent's conversation behind, and start a new one from its progress notes"
          disabled={stale}
          act={() => resumeTask(task.id, { fresh: true })}
        >
          Start fresh
        </ActionButton>
      )}
      {helps && <ResumeWithAnother task={task} stale={stale} variant="secondary" />}
    </>
  );
}

function ResumeWithAnother({ task, stale, variant }: Props & { variant: "primary" | "secondary" }) {
  const away = useStale();
  const agents = useAgents().data;
  const label = task.assigneeAgentId ? "with another agent" : "with an agent";
  const dialog = (close: () => void) => (
    <Dialog title={`Resume ${task.key} ${label}`} onClose={close}>
      <Form
        submitLabel="Resume"
        submit={(field) => resumeTask(task.id, { assigneeAgentId: field("agent") })}
        onDone={close}
        onCancel={close}
      >
        <SuccessorField task={task} agents={agents} />
      </Form>
    </Dialog>
  );
  return (
    <DialogButton variant={variant} disabled={stale || away} dialog={dialog}>
      Resume {label}
    </DialogButton>
  );
}
