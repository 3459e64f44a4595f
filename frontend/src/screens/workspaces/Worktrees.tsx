import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { Link } from "wouter";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { taskQuery } from "@/api/queries";
import type { Schemas, Workspace } from "@/api/records";
import { plain } from "@/text/plain";
import { Command } from "@/ui/Command";
import { Loaded } from "@/ui/Loaded";
import { Status } from "@/ui/Status";

/** A shared workspace shows them only while it has some from before. */
export function Worktrees({ workspace: { id, name, isolation, git } }: { workspace: Workspace }) {
  const query = useQuery(
    wholeList([["worktree", "task"], "worktrees", id], (paging) =>
      api.GET("/workspaces/{id}/worktrees", at(id, paging)),
    ),
  );
  if ((isolation === "shared" || !git) && !query.data?.length) return null;
  return (
    <section aria-label={`Working copies of ${name}`} className="flex flex-col gap-2">
      <h3 className="font-medium text-muted text-sm">Working copies</h3>
      <Loaded what="the working copies" query={query}>
        {(worktrees) =>
          worktrees.length === 0 ? (
            <p className="text-muted">None now. A task gets its own when it starts.</p>
          ) : (
            <ul className="flex flex-col gap-2">
              {worktrees.map((worktree) => (
                <Row key={worktree.id} worktree={worktree} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}

function Row({ worktree: { id, taskKey, branch, target, folder, kept } }: { worktree: Schemas["Worktree"] }) {
  // A worktree that is kept outlives a task that was removed.
  const { data, error } = useQuery(taskQuery(id));
  const task = error ? undefined : data;
  return (
    <li className="flex flex-col items-start gap-1">
      <div className="flex w-full items-center gap-x-3 max-sm:flex-wrap max-sm:justify-between">
        <span className="min-w-0 flex-1 truncate max-sm:basis-full">
          {task ? (
            <Link href={`/tasks/${taskKey}`} className="hover:underline">
              <span className="text-accent">{taskKey}</span> {task.title}
            </Link>
          ) : (
            taskKey
          )}
        </span>
        {branch && (
          <span
            title={plain(folder)}
            className="flex min-w-0 max-w-[45%] max-sm:max-w-[60%] items-center gap-1 text-muted text-sm"
          >
            <GitBranch aria-hidden className="size-3.5 shrink-0" />
            <span className="truncate">
              {plain(branch)} → {plain(target.replace("refs/heads/", ""))}
            </span>
          </span>
        )}
        <span className="flex min-w-24 shrink-0">{task && <Status status={task.status} />}</span>
      </div>
      {kept && (
        <>
          <p className="wrap-anywhere text-muted text-sm">
            <span className="font-medium text-warn">Kept.</span> {plain(kept)} Agentco looks again at its next start.
          </p>
          <Command>{plain(folder)}</Command>
        </>
      )}
    </li>
  );
}
