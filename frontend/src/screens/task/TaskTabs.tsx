import { useQuery } from "@tanstack/react-query";
import { Tabs } from "radix-ui";
import { type ComponentType, useState } from "react";
import { useSearchParams } from "wouter";
import { byId } from "@/api/lists";
import { commentsQuery } from "@/api/queries";
import type { Approval } from "@/api/records";
import { Requests } from "@/records/approval/Request";
import { Changes } from "./changes/Changes";
import { Comments } from "./tabs/Comments";
import { Operations } from "./tabs/Operations";
import { Overview } from "./tabs/Overview";
import { Review } from "./tabs/Review";
import { Runs } from "./tabs/Runs";
import { Sessions } from "./tabs/Sessions";
import type { TabProps } from "./tabs/TabProps";
import { Transcript } from "./tabs/Transcript";

interface Tab {
  /** As in /tasks/ACME-1?tab=comments. */
  name: string;
  label: string;
  /** Fills a flex column. */
  Panel: ComponentType<TabProps>;
  Count?: ComponentType<TabProps>;
  /** Once shown, it stays alive behind the other tabs, so that what was typed in it is still there. */
  holdsDrafts?: boolean;
}

const CommentCount = ({ task }: TabProps) => useQuery(commentsQuery(task.id)).data?.length || null;
const RunCount = ({ runs }: TabProps) => runs.query.data?.length || null;

const tabs: Tab[] = [
  { name: "transcript", label: "Transcript", Panel: Transcript },
  { name: "overview", label: "Overview", Panel: Overview, holdsDrafts: true },
  { name: "changes", label: "Changes", Panel: Changes },
  { name: "review", label: "Review", Panel: Review },
  { name: "comments", label: "Comments", Panel: Comments, Count: CommentCount, holdsDrafts: true },
  { name: "runs", label: "Runs", Panel: Runs, Count: RunCount },
  { name: "operations", label: "Operations", Panel: Operations },
  { name: "sessions", label: "Sessions", Panel: Sessions },
];

/**
 * Until a tab is chosen or used, a task shows its overview, and its transcript once it has one.
 * One that is opened while its work awaits a decision shows its review, until it leaves that status.
 */
export function TaskTabs(props: TabProps) {
  const [params, setParams] = useSearchParams();
  const chosen = tabs.find(({ name }) => name === params.get("tab"))?.name;
  const inReview = props.task.status === "in_review" && props.task.submissionId !== null;
  const [openedInReview] = useState(inReview);
  const shown =
    chosen ?? ((openedInReview && inReview && "review") || (props.task.lastRunId ? "transcript" : "overview"));
  const [visited, setVisited] = useState([shown]);
  if (!visited.includes(shown)) setVisited([...visited, shown]);
  const choose = (tab: string) => setParams({ tab }, { replace: true });
  // The transcript has the buttons of its own tool calls.
  const inTranscript = ({ kind, runId }: Approval) =>
    kind === "tool" && shown === "transcript" && runId === props.runs.shown?.id;
  // A host is asked for a workspace, so only its run ties it to a task.
  const isOfTask = ({ kind, taskId, runId }: Approval) =>
    taskId === props.task.id || (kind === "host" && byId(props.runs.query, runId) !== undefined);
  return (
    <Tabs.Root value={shown} onValueChange={choose} className="flex min-h-0 flex-1 flex-col">
      <Requests about={(approval) => isOfTask(approval) && !inTranscript(approval)} />
      <Tabs.List aria-label="Parts of the task" className="flex shrink-0 flex-wrap border-b px-2">
        {tabs.map(({ name, label, Count }) => (
          <Tabs.Trigger
            key={name}
            value={name}
            className="h-9 whitespace-nowrap border-transparent border-b-2 px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {label} <span className="font-normal text-muted text-sm tabular-nums">{Count && <Count {...props} />}</span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map(({ name, Panel, holdsDrafts }) => (
        <Tabs.Content
          key={name}
          value={name}
          forceMount={(holdsDrafts && visited.includes(name)) || undefined}
          hidden={name !== shown}
          className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
          onFocus={() => holdsDrafts && !chosen && choose(name)}
        >
          <Panel {...props} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
