import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { useAgents } from "@/records/agent/queries";
import { runsOwnProgram } from "@/records/connector/autonomy";
import { ModelFields, readModelFields } from "@/records/connector/ModelFields";
import { useConnectors } from "@/records/connector/queries";
import { Fact, Facts, Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

/** The model and the effort of a task whose agent is a CLI. */
export function TaskModel({ task, stale }: { task: Task; stale: boolean }) {
  const agent = byId(useAgents(), task.assigneeAgentId);
  const connector = byId(useConnectors(), agent?.connectorId);
  if (!agent || !connector || runsOwnProgram(connector)) return null;
  const dialog = (close: () => void) => (
    <Dialog title={`Model of ${task.key}`} onClose={close}>
      <Form
        submitLabel="Save"
        submit={(field) => editTask(task.id, readModelFields(field))}
        onDone={close}
        onCancel={close}
      >
        <ModelFields connectorId={connector.id} chosen={task} usual={agent} />
        <p className="text-muted text-sm">They hold from the task's next run.</p>
      </Form>
    </Dialog>
  );
  const orUsual = (own: string, usual: string) => own || <span className="text-muted">{usual || "The default"}</span>;
  return (
    <Section title={connector.name} action={<EditButton name="the model" disabled={stale} dialog={dialog} />}>
      <Facts>
        <Fact label="Model">{orUsual(task.model, agent.model || connector.model)}</Fact>
        <Fact label="Effort">{orUsual(task.effort, agent.effort)}</Fact>
      </Facts>
    </Section>
  );
}
