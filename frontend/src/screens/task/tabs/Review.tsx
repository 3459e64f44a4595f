import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { Notes } from "@/records/review/Notes";
import { NotSubmitted } from "@/records/review/NotSubmitted";
import { useReviews, useSubmissions } from "@/records/review/queries";
import { Verdicts } from "@/records/review/Verdicts";
import { visible } from "@/text/exact";
import { ExternalLink, Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { Criteria } from "./Criteria";
import type { TabProps } from "./TabProps";

const remarks: Partial<Record<Schemas["Review"]["status"], string>> = {
  undecided: "The sentences had no reviewer that had no hand in the work.",
  incomplete: "It ended before every criterion had a verdict.",
  outdated: "The criteria have changed since.",
};

export function Review({ task, stale }: TabProps) {
  const [submissions, reviews] = [useSubmissions(task.id), useReviews(task.id)];
  return (
    <>
      <Loaded what="the submissions" query={submissions}>
        {(all) => (
          <Loaded what="the reviews" query={reviews}>
            {(allReviews) =>
              all.length === 0 ? (
                <p className="border-b px-4 py-3 text-muted">
                  Nothing is submitted yet. The agent's summary and its review appear here.
                </p>
              ) : (
                all.map((submission, index) => (
                  <Submission
                    key={submission.id}
                    submission={submission}
                    name={all.length > 1 ? `Submission ${all.length - index}` : "Submission"}
                    earlier={submission.id !== task.submissionId}
                    reviews={allReviews.filter(({ submissionId }) => submissionId === submission.id)}
                  />
                ))
              )
            }
          </Loaded>
        )}
      </Loaded>
      <Criteria task={task} stale={stale} />
    </>
  );
}

interface Props {
  submission: Schemas["Submission"];
  name: string;
  /** Work has gone on since. */
  earlier: boolean;
  reviews: Schemas["Review"][];
}

function Submission({ submission, name, earlier, reviews }: Props) {
  const { agentName, runId, summary, artifacts = [], updatedAt } = submission;
  return (
    <article aria-label={name} className="flex flex-col gap-3 border-b px-4 py-3">
      <div className="flex items-baseline gap-2">
        <h2 className="shrink-0 font-medium">{name}</h2>
        <span className="mr-auto shrink-0 text-muted text-sm">
          <RelativeTime at={updatedAt} />
          {earlier && " · work has gone on since"}
        </span>
        <Link href={`/runs/${runId}`} className="truncate text-accent hover:underline">
          {agentName}'s run
        </Link>
      </div>
      <NotSubmitted submission={submission} />
      <Notes notes={submission.notes} />
      {summary ? <Markdown text={summary} /> : <p className="text-muted">The agent gave no summary.</p>}
      {artifacts.length > 0 && (
        <ul aria-label="Artifacts" className="wrap-anywhere list-disc space-y-0.5 pl-5 marker:text-muted">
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
      {reviews.map((review, index) => {
        const title = reviews.length > 1 ? `Review ${reviews.length - index}` : "Review";
        return (
          <article key={review.id} aria-label={title} className="overflow-hidden rounded-lg border">
            <div className="flex flex-wrap items-center gap-x-3 border-b bg-panel px-3 py-2">
              <h3 className="font-medium">{title}</h3>
              <Status status={review.status} />
              <span className="text-muted">{remarks[review.status]}</span>
              <RelativeTime at={review.updatedAt} className="ml-auto text-muted text-sm" />
            </div>
            <div className="p-3">
              <Verdicts review={review} />
            </div>
          </article>
        );
      })}
    </article>
  );
}
