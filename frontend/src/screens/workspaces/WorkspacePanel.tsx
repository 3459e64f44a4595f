import { api, at } from "@/api/client";
import type { Workspace } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { useAgents } from "@/records/agent/queries";
import { useProjects } from "@/records/project/queries";
import { SandboxDefaults } from "@/records/sandbox/SandboxDefaults";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Fact, Facts } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { Notice } from "@/ui/Notice";
import { Panel } from "@/ui/Panel";
import { DeliveryAdvice } from "./DeliveryAdvice";
import { FolderLock } from "./FolderLock";
import { isolations, mergeMethods } from "./IsolationFields";
import { Notes } from "./Notes";
import { SetUpAdvice } from "./SetUpAdvice";
import { sandboxLists } from "./sandboxLists";
import { useRemote } from "./useRemote";
import { WorkspaceDialog } from "./WorkspaceDialog";
import { Worktrees } from "./Worktrees";

export function WorkspacePanel({ workspace, stale }: { workspace: Workspace; stale: boolean }) {
  const { id, name, localPath, realPath, repoUrl, repoRef, isPrimary, isolation, git, delivery, issueLabel } =
    workspace;
  const remote = useRemote(workspace);
  const settings = {
    "Base branch": workspace.baseBranch,
    "Set-up": workspace.setupCommand,
    "Set-up inputs": workspace.setupInputs.join(", "),
    Check: workspace.checkCommand,
    Preview: workspace.previewCommand,
    Copies: workspace.copyFiles.join(", "),
  };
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
    <Panel bands title={name} note={isPrimary && primary} actions={actions}>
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
        <Fact label="Tasks use">{isolations[git ? isolation : "shared"].label}</Fact>
        {git && isolation === "worktree" && <Fact label="History">{mergeMethods[workspace.mergeMethod]}</Fact>}
        {delivery === "pull_request" && (
          <Fact label="Delivery">{workspace.draftPullRequests ? "Draft pull request" : "Pull request"}</Fact>
        )}
        {issueLabel && (
          <Fact label="Issues">
            <span>
              Those labelled “{plain(issueLabel)}” go to <AgentName id={workspace.issueAgentId} none="the backlog" />
            </span>
          </Fact>
        )}
        {Object.entries(settings).map(
          ([label, value]) =>
            value && (
              <Fact key={label} label={label}>
                <code className="line-clamp-6 whitespace-pre-wrap text-sm">{plain(value)}</code>
              </Fact>
            ),
        )}
        <Fact label="Sandbox">
          <SandboxSummary workspace={workspace} />
        </Fact>
        {users.length > 0 && <Fact label="Used by">{users.map((user) => user.name).join(", ")}</Fact>}
        <Fact label="Lock">
          <FolderLock workspace={workspace} />
        </Fact>
      </Facts>
      <SetUpAdvice workspace={workspace} stale={stale} />
      {!git && (
        <div>
          <Notice tone={isolation === "worktree" ? "warn" : "info"}>
            This folder is not in a git repository, so it has no working copies, diffs, rewinds or merges.
            {isolation === "worktree" && " It is set to working copies, but works as a shared folder."} To get them, run{" "}
            <code>git init</code> in it.
          </Notice>
        </div>
      )}
      <DeliveryAdvice remote={remote} delivery={delivery}>
        <ActionButton
          disabled={stale}
          act={() => api.PATCH("/workspaces/{id}", { ...at(id), body: { delivery: "pull_request" } })}
        >
          Use pull requests
        </ActionButton>
      </DeliveryAdvice>
      <Worktrees workspace={workspace} />
      <Notes workspace={workspace} />
    </Panel>
  );
}

function SandboxSummary({ workspace: { sandbox } }: { workspace: Workspace }) {
  const filled = sandboxLists.filter(({ key }) => sandbox[key]?.length);
  return (
    <div className="flex min-w-0 flex-col gap-0.5">
      {filled.length === 0 && <p>Only the defaults</p>}
      {filled.map(({ key, fact }) => (
        <p key={key}>
          {fact} <code className="text-sm">{plain(sandbox[key]?.join(", ") ?? "")}</code>
        </p>
      ))}
      <SandboxDefaults />
    </div>
  );
}
