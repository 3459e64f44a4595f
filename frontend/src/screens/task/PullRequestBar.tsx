import { GitPullRequest, RefreshCw, TriangleAlert } from "lucide-react";
import { api, at } from "@/api/client";
import type { Schemas, Task } from "@/api/records";
import { LeftToDo } from "@/records/review/LeftToDo";
import { visible } from "@/text/exact";
import { WebLink } from "@/text/WebLink";
import { ActionButton } from "@/ui/Action";
import { Status } from "@/ui/Status";

type Check = Schemas["PullRequestCheck"];
type Review = Schemas["PullRequestReview"];

/** Checks are listed by rank, so that among many the failed ones are in view. */
const checkLooks = {
  failed: { rank: 0, status: "failed", remark: "" },
  failed_on_base: { rank: 1, status: "failed", remark: "fails on the base branch too" },
  stalled: { rank: 2, status: "incomplete", remark: "cancelled, or waits for consent" },
  pending: { rank: 3, status: "pending", remark: "" },
  passed: { rank: 4, status: "passed", remark: "" },
} as const;

const stances: Record<Review["stance"], string> = {
  approved: "approved",
  changes_requested: "asked for changes",
  commented: "commented",
};

const tag = "rounded border border-edge px-1.5 text-muted text-sm";
const list = "wrap-anywhere flex min-w-0 flex-wrap gap-x-4 gap-y-0.5";

/** A task's pull request. Once the task is closed, nothing follows it, so only its link and its merge are shown. */
export function PullRequestBar({ task, stale }: { task: Task; stale: boolean }) {
  const { pullRequest } = task;
  const closed = task.status === "done" || task.status === "cancelled";
  if (!pullRequest || (closed && !pullRequest.url)) return null;
  const { state, url, remote, branch, draft, conflict, checks, reviews } = pullRequest;
  const followed = !closed && state === "open";
  const number = url.match(/\/(\d+)$/)?.[1];
  return (
    <section aria-label="Pull request" className="flex shrink-0 flex-col gap-1 border-b px-4 py-1.5">
      <div className="flex min-h-7 items-center gap-x-2 max-md:flex-wrap">
        <GitPullRequest aria-hidden className="size-3.5 shrink-0 text-muted" />
        {url ? (
          <WebLink href={url} className="shrink-0 text-accent underline underline-offset-2">
            Pull request{number && ` #${number}`}
          </WebLink>
        ) : (
          <span className="wrap-anywhere">Pushed to {visible(`${remote}/${branch}`)}</span>
        )}
        {state === "merged" && <span className={tag}>Merged</span>}
        {!closed && state === "closed" && <span className={tag}>Closed</span>}
        {followed && draft && <span className={tag}>Draft</span>}
        {followed && conflict && (
          <span className="flex shrink-0 items-center gap-1.5">
            <TriangleAlert aria-hidden className="size-3.5 text-warn" />
            Conflicts with its base branch
          </span>
        )}
        {followed && reviews.length > 0 && <Reviewers reviews={reviews} />}
        {followed && (
          <ActionButton
            variant="quiet"
            icon={RefreshCw}
            className="-mr-2 ml-auto"
            title="Ask GitHub how the pull request stands"
            disabled={stale}
            act={() => api.POST("/tasks/{id}/pull-request/refresh", at(task.id))}
          >
            Check now
          </ActionButton>
        )}
      </div>
      {followed && checks.length > 0 && <Checks checks={checks} />}
      {!closed && <LeftToDo pullRequest={pullRequest} />}
    </section>
  );
}

function Reviewers({ reviews }: { reviews: Review[] }) {
  return (
    <ul aria-label="Reviewers" className={`${list} ml-2`}>
      {reviews.map(({ author, stance }) => (
        <li key={author}>
          {visible(author)} <span className="text-muted">{stances[stance]}</span>
        </li>
      ))}
    </ul>
  );
}

function Checks({ checks }: { checks: Check[] }) {
  const ranked = checks.toSorted((a, b) => checkLooks[a.status].rank - checkLooks[b.status].rank);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul aria-label="Checks" tabIndex={0} className={`${list} relative max-h-16 overflow-y-auto`}>
      {ranked.map(({ name, status, url }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: checks have no ids, and their names may repeat
        <li key={index} className="flex items-center gap-1.5">
          <Status iconOnly status={checkLooks[status].status} />
          <WebLink href={url} className="underline decoration-edge underline-offset-2 hover:text-accent">
            {visible(name)}
          </WebLink>
          {checkLooks[status].remark && <span className="text-muted text-sm">{checkLooks[status].remark}</span>}
        </li>
      ))}
    </ul>
  );
}
