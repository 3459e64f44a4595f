import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { diffQuery, SecretsFound } from "./SecretsFound";

/** Asks before a task's branch is pushed, and names the secrets that would go with it. */
export function PullRequestDialog({ task, verb, onClose }: { task: Task; verb: string; onClose(): void }) {
  const secrets = useQuery(diffQuery(task.id)).data?.secrets ?? [];
  const push = (field: (name: string) => string) =>
    api.POST("/tasks/{id}/pull-request", at(task.id, { allowSecrets: field("allowSecrets") !== "" }));
  return (
    <Dialog title={`${verb} for ${task.key}?`} onClose={onClose}>
      <Form submitLabel={verb} submit={push} onDone={onClose} onCancel={onClose}>
        <p>
          This pushes {task.branch} to the repository's remote, for a pull request into {task.target}. The task stays in
          review until you mark it done.
        </p>
        <SecretsFound secrets={secrets} />
        {secrets.length > 0 && <CheckField name="allowSecrets" label="Push it with its secrets" />}
      </Form>
    </Dialog>
  );
}
