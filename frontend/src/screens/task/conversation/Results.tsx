import { GitMerge, GitPullRequest } from "lucide-react";
import type { Operation, Schemas, Task } from "@/api/records";
import { Notes } from "@/records/review/Notes";
import { NotSubmitted } from "@/records/review/NotSubmitted";
import { Verdicts } from "@/records/review/Verdicts";
import { visible } from "@/text/exact";
import { withLocalTimes } from "@/text/format";
import { ExternalLink, Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { Card } from "./Card";

const remarks: Partial<Record<Schemas["Review"]["status"], string>> = {
  undecided: "The sentences had no reviewer that had no hand in the work.",
  incomplete: "It ended before every criterion had a verdict.",
  outdated: "The criteria have changed since.",
};

export function Submission({ submission }: { submission: Schemas["Submission"] }) {
  const { agentName, summary, artifacts = [], pullRequestTitle, pullRequestBody, updatedAt } = submission;
  return (
    <Card label="Submission" heading={`Result from ${agentName}`} at={updatedAt}>
      <NotSubmitted submission={submission} />
      <Notes notes={submission.notes} />
      {summary ? <Markdown text={summary} /> : <p className="text-muted">The agent gave no summary.</p>}
      {artifacts.length > 0 && (
        <ul aria-label="Files and links" className="wrap-anywhere list-disc space-y-0.5 pl-5 marker:text-muted">
          {artifacts.map(({ path, url, description }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: artifacts have no ids, and may repeat
            <li key={index}>
              {url ? (
                <ExternalLink href={url} className="text-accent underline underline-offset-2">
                  {visible(url)}
                </ExternalLink>
              ) : (
                <code className="text-sm">{visible(path ?? "")}</code>
              )}{" "}
              <span className="ml-1 text-muted">{plain(description ?? "")}</span>
            </li>
          ))}
        </ul>
      )}
      {(pullRequestTitle || pullRequestBody) && (
        <div className="flex flex-col gap-1 border-edge border-l-2 pl-2.5">
          <h3 className="text-muted text-sm">For the pull request</h3>
          {pullRequestTitle && <p className="wrap-anywhere font-medium">{plain(pullRequestTitle)}</p>}
          {pullRequestBody && <Markdown text={pullRequestBody} />}
        </div>
      )}
    </Card>
  );
}

export function Review({ review }: { review: Schemas["Review"] }) {
  const heading = (
    <>
      Review <Status status={review.status} className="font-normal" />
    </>
  );
  return (
    <Card label="Review" heading={heading} at={review.updatedAt}>
      {remarks[review.status] && <div className="text-muted">{remarks[review.status]}</div>}
      <Verdicts review={review} />
    </Card>
  );
}

/** A merge, a push or a revert that has ended. */
export function Merge({
  operation: { kind, status, detail, flaky, pushes, updatedAt },
  task,
}: {
  operation: Operation;
  task: Task;
}) {
  const merged = task.target ? `Merged into ${task.target}` : "Accepted";
  const accepted = pushes ? "Accepted for a pull request" : merged;
  const success = kind === "revert" ? "Reverted" : accepted;
  const Icon = pushes ? GitPullRequest : GitMerge;
  return (
    <div className="wrap-anywhere flex gap-2 px-4 py-2">
      <Icon aria-hidden className={`mt-0.75 size-3.5 shrink-0 ${status === "completed" ? "text-good" : "text-warn"}`} />
      <span>
        {status === "completed" ? success : withLocalTimes(plain(detail))}
        {flaky && " (a check was flaky)"} <RelativeTime at={updatedAt} className="ml-1 text-muted text-sm" />
      </span>
    </div>
  );
}
