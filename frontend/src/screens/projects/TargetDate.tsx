import type { Project } from "@/api/records";

const format = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

export function TargetDate({ project: { targetDate, status } }: { project: Project }) {
  if (!targetDate) return <span className="text-muted">None</span>;
  // With a time and no zone it is read as local, so it is the same day everywhere.
  const end = new Date(`${targetDate}T23:59:59`);
  const late = end.getTime() < Date.now() && (status === "planned" || status === "active");
  return (
    <time dateTime={targetDate} className={late ? "text-bad" : undefined}>
      {format.format(end)}
      {late && " · late"}
    </time>
  );
}
