import { type UseQueryResult, useQueries, useQuery } from "@tanstack/react-query";
import { FileDiff, FolderX } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import { answer, api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { commentsQuery } from "@/api/queries";
import type { Schemas, Task } from "@/api/records";
import { Notes } from "@/records/review/Notes";
import { diffQuery, SecretsFound } from "@/records/review/SecretsFound";
import { LineCounts } from "@/records/workspace/FileLabel";
import { useWorkspaces } from "@/records/workspace/queries";
import { counted } from "@/text/format";
import { Command } from "@/ui/Command";
import { Input } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import type { TabProps } from "../tabs/TabProps";
import { DiffRow } from "./DiffRow";
import { parsePatch } from "./patch";
import { useWriting } from "./Remarks";
import { type Opened, openAtFirst, type Row, rowsOf } from "./rows";

/** No event says that someone has committed to the branch by hand, so each visit reads again. */
const following = (taskId: string) => ({ meta: { taskId }, staleTime: 0 });

export function Changes({ task, stale }: TabProps) {
  const query = useQuery(diffQuery(task.id));
  const workspaces = useWorkspaces();
  const workspace = byId(workspaces, task.effectiveWorkspaceId);
  // Work that was done in git keeps its diff when the task moves to another folder.
  const nothingRecorded = query.error || query.data?.fileCount === 0;
  if (nothingRecorded && workspaces.data && !workspace?.git) {
    return (
      <Empty icon={FolderX} title="This folder is not in git">
        So it has no diff, checkpoints, rewind or merge, and the agent changes its files directly.{" "}
        {workspace ? (
          <>
            To have them from the next run on, run <Command>git init</Command> in {workspace.localPath}.
          </>
        ) : (
          "To have them, give the task a workspace that is a git repository."
        )}
      </Empty>
    );
  }
  return (
    <Loaded what="the changes" query={query}>
      {(diff) =>
        diff.fileCount > 0 ? (
          <Files task={task} diff={diff} stale={stale} />
        ) : (
          <Empty icon={FileDiff} title="No changes">
            {task.lastRunId && task.status !== "in_progress"
              ? "The work on this task has changed no file."
              : "What the agent changes appears here when its run ends."}
          </Empty>
        )
      }
    </Loaded>
  );
}

const keyOf = ({ key }: Row) => key;
const parsed = ({ patch, tooLarge }: Schemas["Patch"]): Opened => ({ tooLarge, lines: parsePatch(patch) });
const combine = (results: UseQueryResult<Opened>[]) =>
  results.map(({ data, error, failureReason }): Opened => ({ ...data, failure: error ?? failureReason }));

function Files({ task, diff, stale }: { task: Task; diff: Schemas["Diff"]; stale: boolean }) {
  const wanted = useSearchParams()[0].get("file");
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState(() => new Map(wanted ? [[wanted, true]] : []));
  const toggle = useCallback((path: string, open: boolean) => setChosen((was) => new Map(was).set(path, open)), []);
  const open = useMemo(() => {
    const atFirst = openAtFirst(diff.files);
    return diff.files.filter(({ path }) => chosen.get(path) ?? atFirst.has(path));
  }, [diff, chosen]);
  const patches = useQueries({
    queries: open.map(({ path, binary }) => ({
      queryKey: ["diff", task.id, path],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        answer(api.GET("/tasks/{id}/patch", { ...at(task.id, { path }), signal })),
      select: parsed,
      enabled: !binary,
      structuralSharing: false,
      ...following(task.id),
    })),
    combine,
  });
  const comments = useQuery(commentsQuery(task.id)).data;
  const writing = useWriting(task.id);
  const rows = useMemo(
    () =>
      rowsOf(
        diff.files.filter(({ path, from = "" }) => `${from}\n${path}`.toLowerCase().includes(filter.toLowerCase())),
        new Map(open.map(({ path }, index) => [path, patches[index] ?? {}])),
        [...(comments ?? []), ...(writing ?? [])].filter(({ path }) => path),
      ),
    [diff, filter, open, patches, comments, writing],
  );
  const unlisted = diff.fileCount - diff.files.length;
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2 px-4">
        <h2 className="shrink-0 font-medium">{counted(diff.fileCount, "file")}</h2>
        <LineCounts {...diff} />
        <p className="min-w-0 flex-1 truncate text-right text-muted text-sm">
          Click a line's number, or ↓ and Enter, to comment
        </p>
        {(diff.files.length > 10 || filter) && (
          <Input
            type="search"
            aria-label="Filter the files"
            placeholder="Filter"
            className="h-7! w-36!"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
        )}
      </div>
      {diff.secrets.length + diff.notes.length > 0 && (
        <div className="flex shrink-0 flex-col gap-2 px-4 pb-2">
          <Notes notes={diff.notes} />
          <SecretsFound secrets={diff.secrets} />
        </div>
      )}
      {unlisted > 0 && (
        <p className="shrink-0 px-4 pb-2 text-muted">
          This diff is too large to list, so {counted(unlisted, "file")} of it {unlisted === 1 ? "is" : "are"} left out.
          See one with <Command>{`agentco task diff ${task.key} PATH`}</Command>
        </p>
      )}
      {rows.length === 0 ? (
        <p className="border-t px-4 py-3 text-muted">No listed file matches “{filter}”.</p>
      ) : (
        <VirtualList label="Changed files" items={rows} keyOf={keyOf} rowHeight={20} current={wanted ?? undefined}>
          {(row) => <DiffRow taskId={task.id} row={row} stale={stale} onToggle={toggle} />}
        </VirtualList>
      )}
    </>
  );
}
