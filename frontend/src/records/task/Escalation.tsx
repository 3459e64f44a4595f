import { useQuery } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { byId } from "@/api/lists";
import { commentsQuery } from "@/api/queries";
import type { Run, Task } from "@/api/records";
import { AgentLink } from "@/records/agent/AgentLink";
import { useAgents } from "@/records/agent/queries";
import { Markdown } from "@/text/Markdown";

/** Says that the agent's manager is looking at a blocked task. Afterwards it shows the manager's latest comment. */
export function Escalation({ task, lastRun }: { task: Task; lastRun?: Run }) {
  const managerId = byId(useAgents(), task.assigneeAgentId)?.reportsTo;
  const comments = useQuery({ ...commentsQuery(task.id), enabled: Boolean(managerId) }).data;
  if (task.withManagerId) {
    return (
      <p role="status" className="flex shrink-0 items-center gap-2 border-b px-4 py-2.5">
        <Eye aria-hidden className="size-3.5 shrink-0 text-muted" />
        <span>
          <AgentLink id={task.withManagerId} /> is looking at this first. You need not wait for that.
        </span>
      </p>
    );
  }
  const since = lastRun?.endedAt;
  const advice = since && comments?.findLast((c) => c.author === `agent:${managerId}` && c.createdAt >= since);
  if (!advice) return null;
  return (
    <section
      aria-label="Advice"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="max-h-40 shrink-0 overflow-y-auto border-b px-4 py-2.5 -outline-offset-2"
    >
      <h2 className="font-medium text-muted text-sm">{advice.authorName} advises</h2>
      <Markdown text={advice.body} />
    </section>
  );
}
