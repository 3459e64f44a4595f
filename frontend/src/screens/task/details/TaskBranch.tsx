import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { BaseBranchField } from "@/records/task/TaskFields";
import { useWorkspaces } from "@/records/workspace/queries";
import { Fact, Facts, Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";

/** Where a task's work is and where it goes, if it has or will have a worktree. */
export function TaskBranch({ task, stale }: { task: Task; stale: boolean }) {
  const workspace = useWorkspaces().data?.find(({ id }) => id === task.effectiveWorkspaceId);
  if (!task.target && !task.baseBranch && !(workspace?.git && workspace.isolation === "worktree")) return null;
  const dialog = (close: () => void) => (
    <Dialog title={`Base branch of ${task.key}`} onClose={close}>
      <Form
        submitLabel="Save"
        submit={(field) => editTask(task.id, { baseBranch: field("baseBranch") })}
        onDone={close}
        onCancel={close}
      >
        <BaseBranchField defaultValue={task.baseBranch} />
      </Form>
    </Dialog>
  );
  const open = task.status !== "done" && task.status !== "cancelled";
  const commits = { Merged: task.mergeCommit, Reverted: task.revertCommit };
  return (
    <Section title="Git" action={open && <EditButton name="base branch" disabled={stale} dialog={dialog} />}>
      <Facts>
        {task.branch && <Fact label="Branch">{task.branch}</Fact>}
        <Fact label="Target">
          {task.target ?? (task.baseBranch || workspace?.baseBranch || "The branch that is checked out")}
        </Fact>
        {Object.entries(commits).map(
          ([label, commit]) =>
            commit && (
              <Fact key={label} label={label}>
                <code className="text-sm">{commit.slice(0, 12)}</code>
              </Fact>
            ),
        )}
      </Facts>
    </Section>
  );
}
