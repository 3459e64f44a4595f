import { useQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
import { useRef } from "react";
import { toast } from "sonner";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { useStale } from "@/live/connection";
import { useWorkspaces } from "@/records/workspace/queries";
import { plain } from "@/text/plain";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";
import { diffQuery, SecretsFound, SecretsNeedComputer, secretsInFiles } from "./SecretsFound";

/** Accepts a task's work as a pull request, whatever its workspace's delivery. */
export function PullRequestButton({ task, stale }: { task: Task; stale?: boolean }) {
  const away = useStale();
  const verb = task.pullRequest?.state === "closed" ? "Open a new pull request" : "Open pull request";
  return (
    <DialogButton
      aria-label={`${verb} for ${task.key}`}
      icon={GitPullRequest}
      disabled={stale || away}
      dialog={(close) => <PullRequestDialog task={task} verb={verb} onClose={close} />}
    >
      {verb}
    </DialogButton>
  );
}

/** Asks before a task's branch is pushed, and names the secrets that would go with it. */
function PullRequestDialog({ task, verb, onClose }: { task: Task; verb: string; onClose(): void }) {
  const diff = useQuery(diffQuery(task.id)).data;
  const secrets = diff ? secretsInFiles(diff) : [];
  const drafts = byId(useWorkspaces(), task.effectiveWorkspaceId)?.draftPullRequests;
  const shown = useRef<HTMLParagraphElement>(null);
  const maySetUp = useMaySetUp();
  if (secrets.length > 0 && !maySetUp) return <SecretsNeedComputer secrets={secrets} onClose={onClose} />;
  const push = async (field: (name: string) => string) => {
    try {
      await api.POST("/tasks/{id}/pull-request", {
        ...at(task.id, { allowSecrets: field("allowSecrets") !== "" }),
        body: { draft: field("draft") !== "" },
      });
      toast(`Opened a pull request for ${task.key}`);
    } catch (refusal) {
      // Once the push has begun, the task shows its progress in the place of this dialog's button.
      if (!shown.current) toast.error(plain((refusal as Error).message), { duration: 15_000 });
      throw refusal;
    }
  };
  return (
    <Dialog title={`${verb} for ${task.key}?`} onClose={onClose}>
      <Form submitLabel={verb} busyLabel="Checking and pushing…" submit={push} onDone={onClose} onCancel={onClose}>
        <p ref={shown} className="wrap-anywhere">
          This pushes {task.branch} to the repository's remote, for a pull request into {task.target}. The hooks and the
          check run first, which can take a while. The task is done when the pull request is merged.
        </p>
        <CheckField key={`${drafts}`} name="draft" label="Open it as a draft" defaultChecked={drafts} />
        <SecretsFound secrets={secrets} />
        {secrets.length > 0 && <CheckField name="allowSecrets" label="Push it with its secrets" />}
      </Form>
    </Dialog>
  );
}
