import { Link } from "wouter";
import type { Schemas } from "@/api/records";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Printed } from "@/ui/Printed";
import { Status } from "@/ui/Status";

export function CriterionText({ text, command }: Schemas["Criterion"]) {
  const Tag = command ? "code" : "span";
  return (
    <Tag className={`wrap-anywhere whitespace-pre-wrap ${command ? "rounded bg-hover px-1 py-px text-sm" : ""}`}>
      {plain(command ?? text ?? "")}
    </Tag>
  );
}

const outcome = (passed: boolean) => (passed ? "passed" : "failed");

/** Each criterion with its verdict. With `brief`, only a failed one shows its evidence. */
export function Verdicts({ review, brief }: { review: Schemas["Review"]; brief?: boolean }) {
  const unjudged = review.status === "running" ? "pending" : "unjudged";
  return (
    <ol aria-label="Verdicts" className={brief ? "space-y-1.5" : "space-y-3"}>
      {review.verdicts.map(({ number, passed, evidence, judge, runId, ...criterion }) => (
        <li
          key={number}
          className="grid grid-cols-[6rem_minmax(0,1fr)_auto] items-start gap-x-2 gap-y-1 max-sm:grid-cols-[minmax(0,1fr)_auto]"
        >
          <Status status={passed === null ? unjudged : outcome(passed)} />
          <p className="max-sm:col-span-2 max-sm:row-start-2">
            <CriterionText {...criterion} />
          </p>
          {runId && (
            <Link href={`/runs/${runId}`} className="max-w-32 truncate text-accent hover:underline">
              {judge ? `${judge}'s run` : "Its run"}
            </Link>
          )}
          {evidence && !(brief && passed) && (
            <div className="col-span-2 col-start-2 text-muted max-sm:col-start-1">
              {criterion.command ? (
                <Printed label={`Evidence for criterion ${number}`} text={evidence} />
              ) : (
                <Markdown text={evidence} />
              )}
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}
