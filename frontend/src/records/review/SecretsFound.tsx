import { queryOptions } from "@tanstack/react-query";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { visible } from "@/text/exact";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";

export type FoundSecret = Schemas["FoundSecret"];

/** Read again at each use, because the app sends no event when someone commits to the branch by hand. */
export const diffQuery = (taskId: string, since?: "review") =>
  queryOptions({
    queryKey: ["diff", taskId, since],
    queryFn: () => answer(api.GET("/tasks/{id}/diff", at(taskId, { since }))),
    meta: { taskId },
    staleTime: 0,
  });

/** Only these need consent, since a merge or a push leaves out those that are only in the history. */
export const secretsInFiles = (diff: Schemas["Diff"]) => diff.secrets.filter(({ historyOnly }) => !historyOnly);

function placeOf({ path, historyOnly }: FoundSecret) {
  if (!path) return "the message of a commit";
  return historyOnly ? `an earlier version of ${visible(path)}` : visible(path);
}

/** Says which secret is in which file of a task's work. */
export function SecretsFound({ secrets }: { secrets: FoundSecret[] }) {
  if (secrets.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">This work has {secrets.length === 1 ? "a secret" : "secrets"} in it</p>
      <ul>
        {secrets.map((secret) => (
          <li key={`${secret.name}\n${secret.path}`}>
            {secret.name} in {placeOf(secret)}
          </li>
        ))}
      </ul>
      {secrets.some(({ historyOnly }) => historyOnly) && (
        <p className="text-muted">A merge or a pull request leaves the earlier commits out.</p>
      )}
    </Notice>
  );
}

/** Stands in for the question whether to merge or push secrets, on a paired phone, which may not. */
export function SecretsNeedComputer({ secrets, onClose }: { secrets: FoundSecret[]; onClose(): void }) {
  return (
    <Dialog title="This needs your computer" onClose={onClose}>
      <div className="flex flex-col gap-3.5">
        <SecretsFound secrets={secrets} />
        <p>A phone cannot merge or push a secret. To have it taken out, send the work back.</p>
        <Button className="self-end" onClick={onClose}>
          Back
        </Button>
      </div>
    </Dialog>
  );
}
