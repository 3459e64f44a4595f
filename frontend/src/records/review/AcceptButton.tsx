import { Check, GitMerge, GitPullRequest, Pencil } from "lucide-react";
import { type ComponentProps, useState } from "react";
import type { Schemas, Task } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { queryClient } from "@/live/connection";
import { ActionButton } from "@/ui/Action";
import { Dialog } from "@/ui/Dialog";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { acceptTask } from "./accept";
import { Notes } from "./Notes";
import { pushWords } from "./pullRequest";
import { diffQuery, SecretsFound, SecretsNeedComputer, secretsInFiles } from "./SecretsFound";

type Props = { task: Task; offersMessage?: boolean } & Pick<
  ComponentProps<typeof ActionButton>,
  "variant" | "disabled"
>;
type Diff = Schemas["Diff"];

/** Accepts a task's work. It asks first if the merge or the push would take a secret along, or leave work behind. */
export function AcceptButton({ task, offersMessage, ...props }: Props) {
  const [shown, show] = useState<Diff>();
  const readDiff = () => queryClient.fetchQuery({ ...diffQuery(task.id), retry: false });
  const accept = async () => {
    // A diff that cannot be read does not keep the person from accepting: the merge makes its own check.
    const diff = task.branch ? await readDiff().catch(() => undefined) : undefined;
    if (diff && (secretsInFiles(diff).length > 0 || diff.notes.length > 0)) show(diff);
    else await acceptTask(task);
  };
  const [icon, label] = task.pushes
    ? [GitPullRequest, `Accept and ${pushWords(task)}`]
    : [GitMerge, "Accept and merge"];
  return (
    <>
      <ActionButton {...props} icon={task.branch ? icon : Check} act={accept}>
        {task.branch ? label : "Accept"}
      </ActionButton>
      {task.branch && offersMessage && (
        <ActionButton icon={Pencil} disabled={props.disabled} act={async () => show(await readDiff())}>
          Commit message…
        </ActionButton>
      )}
      {shown && <MergeDialog task={task} diff={shown} onClose={() => show(undefined)} />}
    </>
  );
}

function MergeDialog({ task, diff, onClose }: { task: Task; diff: Diff; onClose(): void }) {
  const maySetUp = useMaySetUp();
  const secrets = secretsInFiles(diff);
  const allowSecrets = secrets.length > 0;
  if (allowSecrets && !maySetUp) return <SecretsNeedComputer secrets={secrets} onClose={onClose} />;
  const merge = (field: (name: string) => string) =>
    acceptTask(task, { allowSecrets, message: field("message") === diff.commitMessage ? "" : field("message") });
  const verb = task.pushes ? "Push" : "Merge";
  const where = task.pullRequest?.state === "open" ? "to the pull request" : "and open a pull request";
  const usual = task.pushes ? `Push ${task.key} ${where}` : `Merge ${task.key} into ${task.target}`;
  const title = allowSecrets ? `${verb} ${task.key} with its secrets?` : usual;
  const submitLabel = task.pushes ? `Push ${where}` : "Merge";
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        draft={`merge ${task.id}`}
        submitLabel={allowSecrets ? `${verb} anyway` : submitLabel}
        submit={merge}
        onDone={onClose}
        onCancel={onClose}
      >
        <Notes notes={diff.notes} />
        <SecretsFound secrets={secrets} />
        {allowSecrets && (
          <p className="wrap-anywhere">
            {task.pushes
              ? "Once pushed, a secret can be read by all who can read the remote."
              : `Once merged, a secret stays in the history of ${task.target}.`}{" "}
            To have it taken out first, cancel and send the work back.
          </p>
        )}
        <Field label="Commit message" hint="The agent and the task's key are added as trailers.">
          <TextArea name="message" rows={5} required defaultValue={diff.commitMessage} className="font-mono text-sm" />
        </Field>
      </Form>
    </Dialog>
  );
}
