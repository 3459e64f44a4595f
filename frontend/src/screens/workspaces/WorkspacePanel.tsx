import { api, at } from "@/api/client";
import type { Workspace } from "@/api/records";
import { useAgents, useProjects } from "@/records/lookups";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Fact, Facts } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { Panel } from "@/ui/Panel";
import { FolderLock } from "./FolderLock";
import { WorkspaceDialog } from "./WorkspaceDialog";

export function WorkspacePanel({ workspace, stale }: { workspace: Workspace; stale: boolean }) {
  const { id, name, localPath, realPath, repoUrl, repoRef, isPrimary } = workspace;
  const users = [...(useAgents().data ?? []), ...(useProjects().data ?? [])].filter((user) => user.workspaceId === id);
  const repository = [repoUrl, repoRef].filter(Boolean).join(" · ");
  const primary = (
    <span
      title="It takes the tasks that name no other workspace"
      className="rounded border border-edge px-1.5 text-muted text-sm"
    >
      Primary
    </span>
  );
  const actions = (
    <>
      {!isPrimary && (
        <ActionButton
          variant="quiet"
          disabled={stale}
          act={() => api.PATCH("/workspaces/{id}", { ...at(id), body: { isPrimary: true } })}
        >
          Make primary
        </ActionButton>
      )}
      <EditButton
        name={name}
        disabled={stale}
        dialog={(close) => <WorkspaceDialog workspace={workspace} onClose={close} />}
      />
      <RemoveButton
        name={name}
        effect="Agentco forgets the workspace. The folder and its files stay as they are."
        disabled={stale}
        act={() => api.DELETE("/workspaces/{id}", at(id))}
      />
    </>
  );
  return (
    <Panel title={name} note={isPrimary && primary} actions={actions}>
      <Facts>
        <Fact label="Folder">
          <code className="text-sm">{plain(localPath)}</code>
        </Fact>
        {realPath !== localPath && (
          <Fact label="Leads to">
            <code className="text-sm">{plain(realPath)}</code>
          </Fact>
        )}
        {repository && <Fact label="Repository">{plain(repository)}</Fact>}
        {users.length > 0 && <Fact label="Used by">{users.map((user) => user.name).join(", ")}</Fact>}
        <Fact label="Lock">
          <FolderLock workspace={workspace} />
        </Fact>
      </Facts>
    </Panel>
  );
}
