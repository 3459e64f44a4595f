import { useQuery } from "@tanstack/react-query";
import { FolderTree } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import { api, at } from "@/api/client";
import { commentsQuery } from "@/api/queries";
import type { Schemas, Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { Notes } from "@/records/review/Notes";
import { diffQuery, SecretsFound } from "@/records/review/SecretsFound";
import { useUnsent } from "@/records/review/unsentComments";
import { LineCounts } from "@/records/workspace/FileLabel";
import { counted } from "@/text/format";
import { useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { CheckField } from "@/ui/CheckField";
import { Command } from "@/ui/Command";
import { useNarrow, useTouch } from "@/ui/device";
import { Input } from "@/ui/Field";
import { VirtualList } from "@/ui/VirtualList";
import { DiffRow } from "./DiffRow";
import { FileTree } from "./FileTree";
import { type File, openAtFirst, type Row, rowsOf } from "./rows";
import { usePatches } from "./usePatches";
import { useWriting } from "./writing";

interface Props {
  task: Task;
  diff: Schemas["Diff"];
  stale: boolean;
  narrow?: boolean;
  since?: "review";
  onSince(since?: "review"): void;
}

const keyOf = ({ key }: Row) => key;

/** With fewer, a tree would only repeat the list. */
const filesForTree = 4;

/** The files of a diff with their lines, under a toolbar. */
export function Files({ task, diff, stale, narrow, since, onSince }: Props) {
  const [filter, setFilter] = useState("");
  const [treeChosen, chooseTree] = useState<boolean>();
  const onePane = useNarrow();
  const touch = useTouch();
  const showsTree = treeChosen ?? (!narrow && !onePane && diff.fileCount >= filesForTree);
  // A file that the person has opened or closed stays so.
  const [chosen, setChosen] = useState<Record<string, boolean | undefined>>({});
  const toggle = useCallback((path: string, open?: boolean) => setChosen((was) => ({ ...was, [path]: open })), []);
  // Each jump to a file, by an address or from the tree, mounts the list again.
  const linked = useSearchParams()[0].get("file");
  const [picked, pick] = useState<{ path: string; count: number; after: string | null }>();
  const wanted = picked?.after === linked ? picked.path : linked;
  const jump = (path: string) => {
    toggle(path, true);
    if (onePane) chooseTree(false);
    pick({ path, count: (picked?.count ?? 0) + 1, after: linked });
  };
  const marking = useAction(async ({ file, viewed }: { file: File; viewed: boolean }) => {
    await api.PUT("/tasks/{id}/viewed", {
      ...at(task.id),
      body: { path: file.path, version: viewed ? file.version : "" },
    });
    await queryClient.invalidateQueries({ queryKey: diffQuery(task.id, since).queryKey, exact: true });
    toggle(file.path, viewed && file.path === wanted ? false : undefined);
  });

  const files = useMemo(
    () => diff.files.filter(({ path, from = "" }) => `${from}\n${path}`.toLowerCase().includes(filter.toLowerCase())),
    [diff.files, filter],
  );
  const open = useMemo(() => {
    const atFirst = openAtFirst(diff.files.filter(({ path }) => !diff.viewed.includes(path)));
    return diff.files.filter(
      ({ path }) => (Object.hasOwn(chosen, path) ? chosen[path] : undefined) ?? (atFirst.has(path) || path === wanted),
    );
  }, [diff.files, diff.viewed, chosen, wanted]);
  const patches = usePatches(task.id, open, since);
  const comments = useQuery(commentsQuery(task.id)).data;
  const unsent = useUnsent(task.id);
  const writing = useWriting(task.id);
  const rows = useMemo(
    () =>
      rowsOf(
        files,
        patches,
        [...(comments ?? []), ...unsent, ...(writing ?? [])].filter(({ path }) => path),
      ),
    [files, patches, comments, unsent, writing],
  );
  const standing = [diff.live && "Live", diff.viewed.length > 0 && `${diff.viewed.length} viewed`].filter(Boolean);
  const unlisted = diff.fileCount - diff.files.length;
  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center gap-x-2 py-1.5 pr-4 pl-2 max-md:py-0 in-data-keyboard:not-focus-within:hidden">
        <Button
          variant="quiet"
          icon={FolderTree}
          title="File tree"
          aria-label="File tree"
          aria-pressed={showsTree}
          className="aria-pressed:text-accent"
          onClick={() => chooseTree(!showsTree)}
        />
        <h2 className="shrink-0 font-medium">{counted(diff.fileCount, "file")}</h2>
        <LineCounts {...diff} />
        <p className="flex-1 whitespace-nowrap text-muted text-sm max-md:text-right">
          {standing.join(" · ") || (touch && "Tap a line to comment")}
        </p>
        {diff.reviewed && (
          <CheckField
            label="Since my last review"
            checked={since !== undefined}
            onChange={({ target }) => onSince(target.checked ? "review" : undefined)}
          />
        )}
        {(diff.files.length > 10 || filter) && (
          <Input
            type="search"
            aria-label="Filter the files"
            placeholder="Filter"
            className="h-7! w-28!"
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
        <p className="flex-1 border-t px-4 py-3 text-muted">
          {filter ? `No listed file matches “${filter}”.` : "Nothing has changed since your last review."}
        </p>
      ) : (
        <div className="@container flex min-h-0 flex-1">
          <div className="flex min-w-0 flex-1 @3xl:flex-row flex-col">
            {showsTree && <FileTree files={files} viewed={diff.viewed} onPick={jump} />}
            <div className="flex min-h-0 min-w-0 flex-1 flex-col">
              <VirtualList
                key={`${wanted} ${picked?.count}`}
                label="Changed files"
                items={rows}
                keyOf={keyOf}
                rowHeight={touch ? 24 : 20}
                current={wanted ?? undefined}
                alignCurrent="start"
              >
                {(row) => (
                  <DiffRow
                    task={task}
                    row={row}
                    viewed={!row.line && diff.viewed.includes(row.file.path)}
                    stale={stale}
                    onToggle={toggle}
                    onMark={marking.mutate}
                  />
                )}
              </VirtualList>
            </div>
          </div>
        </div>
      )}
    </>
  );
}
