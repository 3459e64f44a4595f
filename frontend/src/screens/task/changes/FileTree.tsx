import clsx from "clsx";
import { Check, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { LineCounts } from "@/records/workspace/FileLabel";
import { visible } from "@/text/exact";
import { useTouch } from "@/ui/device";
import { VirtualList } from "@/ui/VirtualList";
import type { File } from "./rows";
import { type TreeRow, treeRows } from "./treeRows";

const keyOf = ({ path }: TreeRow) => path;

/** It stands beside the diff where its container is wide, and else above it. */
export function FileTree({ files, viewed, onPick }: { files: File[]; viewed: string[]; onPick(path: string): void }) {
  const [closed, setClosed] = useState<string[]>([]);
  const rowHeight = useTouch() ? 44 : 24;
  const rows = useMemo(() => treeRows(files, closed), [files, closed]);
  const toggle = (path: string) =>
    setClosed(closed.includes(path) ? closed.filter((other) => other !== path) : [...closed, path]);
  return (
    <div
      style={{ height: rows.length * rowHeight + 9 }}
      className="flex @3xl:h-auto! @3xl:max-h-none max-h-40 max-md:max-h-[60%] @3xl:w-64 shrink-0 flex-col border-t @3xl:border-r"
    >
      <VirtualList label="Files by folder" items={rows} keyOf={keyOf} rowHeight={rowHeight} padding={4}>
        {({ path, name, depth, file }) => (
          <button
            type="button"
            title={visible(path)}
            aria-expanded={file ? undefined : !closed.includes(path)}
            style={{ paddingLeft: 12 + depth * 14 }}
            className="flex h-6 w-full items-center gap-1.5 pr-4 text-left text-sm -outline-offset-2 hover:bg-hover"
            onClick={() => (file ? onPick(path) : toggle(path))}
          >
            <span className="size-3.5 shrink-0 *:size-3.5">
              {!file && (
                <ChevronRight aria-hidden className={clsx("text-muted", !closed.includes(path) && "rotate-90")} />
              )}
              {viewed.includes(path) && <Check role="img" aria-label="Viewed" className="text-good" />}
            </span>
            <span className={clsx("min-w-0 flex-1 truncate", !file && "text-muted")}>{visible(name)}</span>
            {file && <LineCounts {...file} />}
          </button>
        )}
      </VirtualList>
    </div>
  );
}
