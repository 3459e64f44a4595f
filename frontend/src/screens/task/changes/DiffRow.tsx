import clsx from "clsx";
import { ChevronRight, MessageSquarePlus } from "lucide-react";
import { memo } from "react";
import type { Task } from "@/api/records";
import { FileLabel } from "@/records/workspace/FileLabel";
import { visible } from "@/text/exact";
import { counted } from "@/text/format";
import { CheckField } from "@/ui/CheckField";
import { type Line, placeOf } from "./patch";
import { Remarks } from "./Remarks";
import type { File, Opened, Row } from "./rows";
import { beginWriting, extendWriting } from "./writing";

/** Laying out a minified file's one line would hold up the page. */
const longestLine = 2000;

interface Props {
  task: Task;
  row: Row;
  /** For a file's head. */
  viewed: boolean;
  stale: boolean;
  onToggle(path: string, open: boolean): void;
  onMark(mark: { file: File; viewed: boolean }): void;
}

export const DiffRow = memo(function DiffRow({ task, row, viewed, stale, onToggle, onMark }: Props) {
  const { file, line, opened, remarks } = row;
  const thread = remarks && <Remarks task={task} remarks={remarks} stale={stale} adrift={!line} />;
  if (line) {
    return (
      <>
        <CodeLine taskId={task.id} row={row} line={line} />
        {thread}
      </>
    );
  }
  const lack = opened && lackOf(file, opened);
  const notes = [!opened && remarks && counted(remarks.length, "comment"), file.status !== "modified" && file.status];
  return (
    <>
      <div className="-mb-px flex items-center gap-1 border-y bg-panel pr-4">
        <button
          type="button"
          aria-expanded={Boolean(opened)}
          className="flex min-w-0 flex-1 items-baseline gap-2 py-1.5 pr-2 pl-3 text-left -outline-offset-2 hover:bg-hover pointer-coarse:py-3"
          onClick={() => onToggle(file.path, !opened)}
        >
          <ChevronRight
            aria-hidden
            className={clsx("mt-0.5 size-3.5 shrink-0 self-start text-muted", opened && "rotate-90")}
          />
          <FileLabel file={file} note={notes.filter(Boolean).join(" · ")} />
        </button>
        <CheckField
          label="Viewed"
          aria-label={`Viewed ${visible(file.path)}`}
          checked={viewed}
          disabled={stale}
          onChange={() => onMark({ file, viewed: !viewed })}
        />
      </div>
      {lack && <p className="wrap-anywhere py-2 pr-4 pl-8.5 text-muted">{lack}</p>}
      {opened && (opened.lines || lack !== loading) && thread}
    </>
  );
});

const loading = "Loading…";

/** Why an open file shows no lines. */
function lackOf(file: File, { lines, tooLarge, failure }: Opened) {
  if (file.binary) return "A binary file, which is not shown.";
  if (failure) return `Could not load this change. ${failure.message}`;
  if (tooLarge) {
    return `This change is too large to show: over 256 KB, with ${counted(file.added, "line")} added and ${file.deleted.toLocaleString("en")} deleted.`;
  }
  if (!lines) return loading;
  if (lines.length > 0) return undefined;
  const reasons = { renamed: "Only its name changed.", modified: "Only its mode changed." };
  return file.status === "added" || file.status === "deleted" ? "An empty file." : reasons[file.status];
}

const tints = { "+": "bg-good/10", "-": "bg-bad/10", " ": "" };

function CodeLine({
  taskId,
  row: {
    file: { path },
    opened,
    marked,
  },
  line,
}: {
  taskId: string;
  row: Row;
  line: Line;
}) {
  const place = placeOf(path, line);
  const cut = line.text.length - longestLine;
  return (
    <div className="font-mono text-sm leading-5 pointer-coarse:text-[0.75rem]">
      {line.hunk && <p className="truncate bg-accent/6 py-0.5 pl-4 text-muted">{visible(line.hunk)}</p>}
      <div
        className={clsx(
          "group relative flex pointer-coarse:py-0.5 has-focus-visible:outline-2 has-focus-visible:outline-accent -outline-offset-2",
          tints[line.sign],
          marked && "shadow-[inset_3px_0_var(--color-accent)]",
        )}
      >
        <button
          type="button"
          // Tab goes from file to file, and the arrow keys from line to line.
          tabIndex={-1}
          // For a finger it covers the whole line, and stays as low as that.
          data-line
          aria-label={`Comment on ${line.sign === "-" ? "deleted line" : "line"} ${place.line} of ${visible(path)}`}
          className="flex shrink-0 cursor-pointer select-none items-start text-right text-muted outline-none hover:text-ink pointer-coarse:after:absolute pointer-coarse:after:inset-0"
          onClick={({ currentTarget, shiftKey }) =>
            shiftKey
              ? extendWriting(taskId, path, opened?.lines ?? [], line, currentTarget)
              : beginWriting(taskId, place, currentTarget)
          }
        >
          <MessageSquarePlus
            aria-hidden
            className="mt-0.75 ml-1.5 size-3.5 text-accent opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:hidden"
          />
          <span className="min-w-10 max-md:min-w-8">{line.number}</span>
        </button>
        <span className="w-6 shrink-0 select-none text-center max-md:w-5">{line.sign}</span>
        <span className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap pr-4 [tab-size:4] max-md:pr-2 max-md:[tab-size:2]">
          {visible(line.text.slice(0, longestLine))}
          {cut > 0 && <i className="font-sans text-muted"> … and {counted(cut, "more character")}</i>}
          {line.unended && <i className="select-none font-sans text-muted"> (no line feed at the end)</i>}
        </span>
      </div>
    </div>
  );
}
