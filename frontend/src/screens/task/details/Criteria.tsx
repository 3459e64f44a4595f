import { changedFields } from "@/api/changedFields";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { AgentName } from "@/records/agent/AgentName";
import { CriterionText } from "@/records/review/Verdicts";
import { CriteriaFields, readCriteriaFields } from "@/records/task/CriteriaFields";
import { Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

/** What the task's next review goes by. */
export function Criteria({ task, stale }: { task: Task; stale: boolean }) {
  const { criteria, reviewerAgentId } = task;
  const sentences = criteria.some(({ text }) => text);
  const edit = (
    <EditButton name="the criteria" disabled={stale} dialog={(close) => <Editor task={task} onClose={close} />} />
  );
  return (
    <Section title="Criteria" action={edit}>
      {criteria.length > 0 && (
        <ol className="list-decimal space-y-1 pl-5 marker:text-muted">
          {criteria.map((criterion, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a criterion is known by its number
            <li key={index}>
              <CriterionText {...criterion} />
            </li>
          ))}
        </ol>
      )}
      <p className="text-muted">
        {reviewerAgentId ? (
          <>
            <AgentName id={reviewerAgentId} /> judges {sentences ? "the sentences" : "the task as a whole"}.
          </>
        ) : (
          (sentences && "With no reviewer, the sentences are yours to judge.") ||
          (criteria.length === 0 && "No criteria and no reviewer.")
        )}
      </p>
    </Section>
  );
}

function Editor({ task, onClose }: { task: Task; onClose(): void }) {
  return (
    <Dialog title={`Criteria of ${task.key}`} onClose={onClose}>
      <Form
        draft={`criteria ${task.id}`}
        submitLabel="Save"
        submit={(field) => editTask(task.id, changedFields(task, readCriteriaFields(field)))}
        onDone={onClose}
        onCancel={onClose}
      >
        <CriteriaFields task={task} />
        {task.reviewStatus && (
          <p className="text-muted">A change outdates its review. One that is under way starts over.</p>
        )}
      </Form>
    </Dialog>
  );
}
