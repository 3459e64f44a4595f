import { api, at } from "@/api/client";
import type { Workspace } from "@/api/records";
import { ActionButton } from "@/ui/Action";
import { Notice } from "@/ui/Notice";

/** Offers the usual inputs of a set-up command to a workspace that has none. */
export function SetUpAdvice({ workspace, stale }: { workspace: Workspace; stale: boolean }) {
  const { id, git, isolation, setupInputs, proposedSetupInputs } = workspace;
  if (!git || isolation !== "worktree" || setupInputs.length > 0 || proposedSetupInputs.length === 0) return null;
  return (
    <div className="flex flex-col items-start gap-2">
      <Notice tone="info">
        Every task waits for the set-up. It could be skipped while these are unchanged:{" "}
        <code className="text-sm">{proposedSetupInputs.join(", ")}</code>. If an install script reads other files, add
        those too.
      </Notice>
      <ActionButton
        disabled={stale}
        act={() => api.PATCH("/workspaces/{id}", { ...at(id), body: { setupInputs: proposedSetupInputs } })}
      >
        Use these set-up inputs
      </ActionButton>
    </div>
  );
}
