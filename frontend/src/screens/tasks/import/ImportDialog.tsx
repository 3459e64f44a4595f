import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { useCompany } from "@/records/company/current";
import { counted } from "@/text/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { Status } from "@/ui/Status";
import { Mapping, Part } from "./Mapping";
import { type Choices, noChoices, type Report, readFile, type TaskFile, upload } from "./upload";

export default function ImportDialog({ onClose }: { onClose(): void }) {
  const input = useRef<HTMLInputElement>(null);
  const reading = useMutation({ mutationFn: readFile, gcTime: 0 });
  const [result, setResult] = useState<Report>();
  const take = (files: FileList | null) => files?.[0] && reading.mutate(files[0]);
  const file = reading.data;
  return (
    <Dialog title="Import tasks" onClose={onClose}>
      {result ? (
        <Result report={result} onClose={onClose} />
      ) : (
        <section
          aria-label="Task file"
          className="flex flex-col gap-3.5 bg-inherit"
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault();
            take(event.dataTransfer.files);
          }}
        >
          <input
            ref={input}
            type="file"
            hidden
            onChange={({ target }) => {
              take(target.files);
              target.value = "";
            }}
          />
          <div className="flex items-center gap-3 rounded-md border border-edge border-dashed p-3">
            <p className="wrap-anywhere min-w-0 flex-1">
              {file?.name ?? (
                <span className="text-muted">
                  Drop a CSV file from Jira, Linear or a spreadsheet, the JSON of gh issue list or Task Master, a
                  markdown checklist, or a task with front matter.
                </span>
              )}
            </p>
            <Button icon={FileUp} onClick={() => input.current?.click()}>
              {file ? "Choose another" : "Choose a file"}
            </Button>
          </div>
          {reading.error && <Notice tone="bad">{reading.error.message}</Notice>}
          {file && <Preview key={file.id} file={file} onDone={setResult} onCancel={onClose} />}
        </section>
      )}
    </Dialog>
  );
}

function Preview({ file, onDone, onCancel }: { file: TaskFile; onDone(result: Report): void; onCancel(): void }) {
  const { id } = useCompany();
  const [choices, setChoices] = useState(noChoices);
  const preview = useQuery({
    queryKey: ["taskFile", id, file.id, choices],
    queryFn: () => upload(id, file, choices, true),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const importing = useMutation({ mutationFn: () => upload(id, file, choices, false), onSuccess: onDone });
  const choose = (kind: keyof Choices, from: string, to: string) =>
    setChoices({ ...choices, [kind]: [...choices[kind].filter(([other]) => other !== from), [from, to]] });
  const report = preview.data;
  const problem = preview.error?.message ?? report?.problem ?? importing.error?.message;
  const ready = report && !report.problem && report.new > 0 && !preview.isPlaceholderData;
  return (
    <>
      {preview.isPending && (
        <p role="status" className="text-muted">
          Reading the file…
        </p>
      )}
      {report && !report.problem && (
        <p role="status">
          {report.source && `From ${report.source}: `}
          {counted(report.new, "task")} to add. {besides(report)}
        </p>
      )}
      {report && <Mapping report={report} choices={choices} choose={choose} />}
      {report && report.new > 0 && <NewTasks report={report} />}
      {report && <SkippedRows report={report} />}
      {report && report.notes.length > 0 && <Notice tone="info">{report.notes.join("\n")}</Notice>}
      <div className="sticky bottom-0 -mt-1 -mb-2 flex flex-wrap justify-end gap-2 bg-inherit py-2">
        {problem && (
          <div className="w-full">
            <Notice tone="bad">{problem}</Notice>
          </div>
        )}
        {preview.error && choices !== noChoices && (
          <Button onClick={() => setChoices(noChoices)}>Undo my choices</Button>
        )}
        <Button onClick={onCancel} disabled={importing.isPending}>
          Cancel
        </Button>
        <Button variant="primary" disabled={!ready || importing.isPending} onClick={() => importing.mutate()}>
          {importing.isPending ? "Importing…" : `Import ${report?.new ? counted(report.new, "task") : "tasks"}`}
        </Button>
      </div>
    </>
  );
}

function besides({ existing, projects }: Report) {
  const names = projects.length > 5 ? [...projects.slice(0, 5), `${projects.length - 5} more`] : projects;
  return [
    existing > 0 && `Already here, and left alone: ${existing.toLocaleString("en")}.`,
    names.length > 0 && `New ${names.length === 1 ? "project" : "projects"}: ${names.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const shownTasks = 8;

function NewTasks({ report }: { report: Report }) {
  return (
    <Part title="Tasks" summary={report.new > shownTasks ? `the first ${shownTasks}` : `${report.new}`} open>
      {report.rows
        .slice(0, Math.min(report.new, shownTasks))
        .map(({ line, title, status, parent, assignee }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: JSON can have every task on one line
          <li key={`${line} ${index}`} className="flex items-center gap-2">
            <Status status={status} iconOnly />
            <span title={title} className="min-w-0 flex-1 truncate">
              {title} {parent && <span className="text-muted text-sm">under {parent}</span>}
            </span>
            <span className="max-w-32 truncate text-muted text-sm">{assignee}</span>
          </li>
        ))}
    </Part>
  );
}

const shownSkipped = 100;

/** The rows that are not imported. It is open if only a title told, since such a row may be another task. */
function SkippedRows({ report: { skipped } }: { report: Report }) {
  if (skipped.length === 0) return null;
  return (
    <Part
      title="Already here"
      summary={skipped.length > shownSkipped ? `the first ${shownSkipped}` : `${skipped.length}`}
      open={skipped.some(({ matchedBy }) => matchedBy === "title")}
    >
      {skipped.slice(0, shownSkipped).map(({ line, title, key, matchedBy }) => (
        <li key={key} className="flex items-center gap-2">
          <span title={title} className="min-w-0 flex-1 truncate">
            {title}
          </span>
          <span className="shrink-0 text-muted text-sm">
            line {line} is {key}, by its {matchedBy}
          </span>
        </li>
      ))}
    </Part>
  );
}

function Result({ report, onClose }: { report: Report; onClose(): void }) {
  const keys = [...new Set([report.firstKey, report.lastKey])].join(" to ");
  return (
    <div className="flex flex-col gap-3.5">
      <p role="status">
        Imported {counted(report.new, "task")}
        {keys && ` (${keys})`}. {besides(report)}
      </p>
      <SkippedRows report={report} />
      <p className="text-muted">None has started. A task starts once it has an assignee and is set to To do.</p>
      <Button variant="primary" className="self-end" autoFocus onClick={onClose}>
        Done
      </Button>
    </div>
  );
}
