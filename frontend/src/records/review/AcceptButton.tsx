import { Check, GitMerge } from "lucide-react";
import { type ComponentProps, useState } from "react";
import type { Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { ActionButton } from "@/ui/Action";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { acceptTask } from "./accept";
import { diffQuery, type FoundSecret, SecretsFound } from "./SecretsFound";

type Props = { task: Task } & Pick<ComponentProps<typeof ActionButton>, "variant" | "disabled">;

/** Accepts a task's work, and asks first if its merge would take a secret into the target branch. */
export function AcceptButton({ task, ...props }: Props) {
  const [secrets, setSecrets] = useState<FoundSecret[]>([]);
  const close = () => setSecrets([]);
  const accept = async () => {
    const found = task.branch ? await secretsInFiles(task.id) : [];
    if (found.length > 0) setSecrets(found);
    else await acceptTask(task);
  };
  return (
    <>
      <ActionButton {...props} icon={task.branch ? GitMerge : Check} act={accept}>
        {task.branch ? "Accept and merge" : "Accept"}
      </ActionButton>
      {secrets.length > 0 && (
        <Dialog title={`Merge ${task.key} with its secrets?`} onClose={close}>
          <Form submitLabel="Merge anyway" submit={() => acceptTask(task, true)} onDone={close} onCancel={close}>
            <SecretsFound secrets={secrets} />
            <p className="wrap-anywhere">
              Once merged, a secret stays in the history of {task.target}. To have it taken out first, cancel and send
              the work back.
            </p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** A diff that cannot be read does not keep the person from accepting: the merge makes its own check. */
async function secretsInFiles(taskId: string) {
  const diff = await queryClient.fetchQuery({ ...diffQuery(taskId), retry: false }).catch(() => undefined);
  return diff?.secrets.filter(({ historyOnly }) => !historyOnly) ?? [];
}
