import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTeam } from "@/records/agent/queries";
import { priorityChoices } from "@/records/task/Priority";
import { counted } from "@/text/format";
import { Select } from "@/ui/Field";
import { statusLabel } from "@/ui/Status";
import type { Choices, Report } from "./upload";

const fields: Record<Report["columns"][number]["field"], string> = {
  ignore: "Leave out",
  title: "Title",
  description: "Description",
  status: "Status",
  resolution: "Done or cancelled",
  priority: "Priority",
  assignee: "Assignee",
  reviewer: "Reviewer",
  project: "Project",
  id: "Id in the file",
  parent: "Parent",
  "blocked-by": "Blocked by",
  blocks: "Blocks",
  comment: "Comment",
  criterion: "Criterion",
  "criterion-command": "Criterion: run as a command",
  detail: "Keep in a comment",
};

const statuses = ["backlog", "todo", "in_review", "blocked", "done", "cancelled"] as const;

const choiceFor: Record<Report["values"][number]["field"], keyof Choices> = {
  status: "status",
  resolution: "status",
  priority: "priority",
  assignee: "assignee",
  reviewer: "assignee",
};

interface Props {
  report: Report;
  choices: Choices;
  choose(kind: keyof Choices, from: string, to: string): void;
}

/** The columns and the values of a file, each with what it becomes. */
export function Mapping({ report, choices, choose }: Props) {
  const agents = (useTeam() ?? []).map(({ name }) => ({ value: name, label: name }));
  const options = {
    column: Object.entries(fields).map(([value, label]) => ({ value, label })),
    status: statuses.map((value) => ({ value, label: statusLabel(value) })),
    priority: priorityChoices,
    assignee: [{ value: "", label: "No agent" }, ...agents],
  };
  const picker = (kind: keyof Choices, label: string, from: string, to: string) => (
    <Select
      aria-label={label}
      className="w-44 shrink-0"
      value={choices[kind].find(([chosen]) => chosen === from)?.[1] ?? to}
      onChange={({ target }) => choose(kind, from, target.value)}
    >
      {options[kind].map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
  const columns = report.columns.filter(({ sample }) => sample);
  const used = columns.filter(({ field }) => field !== "ignore").length;
  const unknown = report.values.filter(({ known }) => !known).length;
  return (
    <>
      <Part title="Columns" summary={`${used} of ${columns.length} used`} open={Boolean(report.problem)}>
        {columns.map(({ name, field, sample }) => (
          <Line key={name} name={name} about={sample}>
            {picker("column", `Column ${name}`, name, field)}
          </Line>
        ))}
      </Part>
      {report.values.length > 0 && (
        <Part title="Values" summary={unknown ? `${unknown} unknown` : "all known"} open={unknown > 0}>
          {report.values.map(({ field, text, to, known, count }, index, all) => {
            // One value can become two, as Closed does by its resolution.
            const twin = all.findIndex((other) => other.field === field && other.text === text) < index;
            return (
              <Line
                key={`${field} ${text} ${twin && index}`}
                name={text}
                about={`${field === "resolution" ? "Resolution" : fields[field]} of ${counted(count, "task")}`}
                unknown={!known}
              >
                {picker(choiceFor[field], `${fields[field]} ${text}`, text, to)}
              </Line>
            );
          })}
        </Part>
      )}
    </>
  );
}

/** It opens when it needs a look, and only the person closes it. */
export function Part(props: { title: string; summary: string; open: boolean; children: ReactNode }) {
  const { title, summary, open, children } = props;
  const [wasOpen, setWasOpen] = useState(open);
  if (open && !wasOpen) setWasOpen(true);
  return (
    <details open={wasOpen}>
      <summary className="cursor-default font-medium">
        {title} <span className="font-normal text-muted">· {summary}</span>
      </summary>
      <ul aria-label={title} className="mt-1.5 flex flex-col gap-1">
        {children}
      </ul>
    </details>
  );
}

function Line(props: { name: string; about: string; unknown?: boolean; children: ReactNode }) {
  const { name, about, unknown, children } = props;
  return (
    <li className="flex items-center gap-2">
      <span title={name} className="w-36 shrink-0 truncate">
        {name}
      </span>
      <span title={about} className="min-w-0 flex-1 truncate text-muted text-sm">
        {about}
      </span>
      {unknown && <TriangleAlert role="img" aria-label="Unknown" className="size-3.5 shrink-0 text-warn" />}
      {children}
    </li>
  );
}
