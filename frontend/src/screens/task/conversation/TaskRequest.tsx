import { Pencil } from "lucide-react";
import type { Task } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { CriterionText } from "@/records/review/Verdicts";
import { Markdown } from "@/text/Markdown";
import { WebLink } from "@/text/WebLink";
import { Button } from "@/ui/Button";
import { Card } from "./Card";

/** What a task asks for, which opens its conversation. */
export function TaskRequest({ task, stale, onEdit }: { task: Task; stale: boolean; onEdit(id: string): void }) {
  const { keyPrefix } = useCompany();
  const edit = (
    <Button
      variant="quiet"
      icon={Pencil}
      aria-label="Edit the description"
      disabled={stale}
      onClick={() => onEdit(task.id)}
    />
  );
  return (
    <Card own label="Request" heading={task.title} at={task.createdAt} aside={edit}>
      {task.description ? (
        <Markdown text={task.description} keyPrefix={keyPrefix} fromGitHub={task.issueUrl !== null} />
      ) : (
        <div className="text-muted">No description.</div>
      )}
      {task.issueUrl && (
        <p>
          <WebLink href={task.issueUrl}>See the issue on GitHub</WebLink>
        </p>
      )}
      {task.criteria.length > 0 && (
        <ol aria-label="It must meet" className="list-decimal space-y-1 pl-5 marker:text-muted">
          {task.criteria.map((criterion, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a criterion is known by its number
            <li key={index}>
              <CriterionText {...criterion} />
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
