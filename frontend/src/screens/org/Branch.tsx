import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { Agent } from "@/api/records";
import { Button } from "@/ui/Button";
import type { Tree } from "@/ui/tree";
import { AgentCard } from "./AgentCard";

/** From this many on, the reports that have none of their own are packed into one box. */
const crowd = 7;

/** The line from a manager to one report: across to the report, and down to the next one. */
const reportingLine = clsx(
  "relative pl-4 not-last:pb-3",
  "before:absolute before:top-8 before:left-0 before:w-4 before:border-edge before:border-t xl:first:before:-left-4 xl:first:before:w-8",
  "after:absolute after:top-8 after:left-0 after:h-full after:border-edge after:border-l xl:last:after:hidden",
  "max-xl:after:-top-3 max-xl:last:after:h-11",
);

interface Props {
  tree: Tree<Agent>;
  className?: string;
  compact?: boolean;
  stale: boolean;
  focusId?: string;
  /** The agents that a search or a team picks. Nothing is folded while there is one. */
  matches?: Set<string>;
  isFolded(agent: Agent): boolean;
  onFold(agent: Agent, folded: boolean): void;
  onChangeManager(agent: Agent): void;
}

const everyoneBelow = ({ below }: Tree<Agent>): Agent[] =>
  below.flatMap((tree) => [tree.record, ...everyoneBelow(tree)]);

export function Branch({ tree, className, compact, ...shared }: Props) {
  const { record, below } = tree;
  const { matches, isFolded, onFold, ...card } = shared;
  const folded = !matches && isFolded(record);
  const leaves = below.filter((report) => report.below.length === 0);
  const crowded = leaves.length >= crowd;
  return (
    <li className={clsx("flex items-start max-xl:flex-col", className)}>
      <AgentCard agent={record} passing={matches?.has(record.id) === false} compact={compact} {...card}>
        {below.length > 0 && !matches && <Fold tree={tree} folded={folded} onClick={() => onFold(record, !folded)} />}
      </AgentCard>
      {below.length > 0 && !folded && (
        <ul aria-label={`Reports of ${record.name}`} className="pl-4 max-xl:self-stretch max-xl:pt-3 xl:flex-1">
          {below
            .filter((report) => !crowded || report.below.length > 0)
            .map((report) => (
              <Branch key={report.record.id} tree={report} className={reportingLine} {...shared} />
            ))}
          {crowded && (
            <li className={reportingLine}>
              <ul className="grid grid-cols-[repeat(auto-fill,minmax(18rem,1fr))] gap-1.5 rounded-xl border border-edge p-2 [&_article]:w-full">
                {leaves.map((report) => (
                  <Branch key={report.record.id} tree={report} className="min-w-0" compact {...shared} />
                ))}
              </ul>
            </li>
          )}
        </ul>
      )}
    </li>
  );
}

/** Counts all who are below a manager and, while they are hidden, those at work. */
function Fold({ tree, folded, onClick }: { tree: Tree<Agent>; folded: boolean; onClick(): void }) {
  const everyone = everyoneBelow(tree);
  const working = everyone.filter(({ currentRunId }) => currentRunId).length;
  return (
    <Button
      variant="quiet"
      aria-expanded={!folded}
      aria-label={`${everyone.length} below ${tree.record.name}`}
      className="-my-1 -mr-2 ml-auto gap-1! px-1.5!"
      onClick={onClick}
    >
      {folded && working > 0 && <span className="text-accent">{working} working ·</span>}
      {everyone.length}
      <ChevronRight aria-hidden className={clsx("size-3.5", !folded && "rotate-90")} />
    </Button>
  );
}
