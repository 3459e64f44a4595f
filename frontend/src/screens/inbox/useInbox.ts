import { usePaged } from "@/api/lists";
import { tasksQuery } from "@/api/queries";
import type { Agent, Connector, Task } from "@/api/records";
import { useCompany } from "@/app/company";
import { useStale } from "@/live/connection";
import { useAgents, useConnectors } from "@/records/lookups";

/** One thing that waits for the person. */
export type InboxItem = { id: string } & (
  | { kind: "company" }
  | { kind: "connector"; connector: Connector; agents: Agent[] }
  | { kind: "blocked" | "review" | "waiting"; task: Task }
);

function connectorItems(connectors: Connector[], everyone: Agent[]) {
  return connectors.flatMap((connector): InboxItem[] => {
    const agents = everyone.filter(
      ({ connectorId, status }) => connectorId === connector.id && status !== "terminated",
    );
    const unusable = connector.status === "not_installed" || connector.status === "auth_required";
    return unusable && agents.length > 0 ? [{ id: connector.id, kind: "connector", connector, agents }] : [];
  });
}

function taskItems(halted: Task[], waiting: Task[]) {
  // The lists are read apart, so a task that is changing its status can be in both for a moment.
  const haltedIds = new Set(halted.map(({ id }) => id));
  const needsPerson = ({ reviewStatus, waiting }: Task) =>
    reviewStatus !== "running" || waiting?.for === "agent_paused";
  return [
    ...halted
      .filter(needsPerson)
      .map((task): InboxItem => ({ id: task.id, kind: task.status === "blocked" ? "blocked" : "review", task })),
    ...waiting.flatMap((task): InboxItem[] => (haltedIds.has(task.id) ? [] : [{ id: task.id, kind: "waiting", task }])),
  ];
}

/** What waits for the person in this company, with what holds up most work first. It suits Loaded as a query. */
export function useInbox() {
  const company = useCompany();
  const halted = usePaged(tasksQuery(company.id, { status: ["blocked", "in_review"] }));
  const waiting = usePaged(tasksQuery(company.id, { waitingFor: ["assignee", "agent_paused"] }));
  const agents = useAgents();
  const connectors = useConnectors();
  const queries = [halted.query, waiting.query, agents, connectors];

  const paused: InboxItem[] = company.status === "paused" ? [{ id: company.id, kind: "company" }] : [];
  // Finding the CLIs can take seconds after a start. Tasks do not wait for that, but "nothing" is not said before it.
  const known = halted.query.data &&
    waiting.query.data && [
      ...paused,
      ...connectorItems(connectors.data ?? [], agents.data ?? []),
      ...taskItems(halted.query.data, waiting.query.data),
    ];
  const allRead = queries.every(({ data }) => data);
  const items = known?.length || allRead ? known : undefined;
  const partial = !allRead || halted.query.hasNextPage || waiting.query.hasNextPage;
  return {
    data: items,
    error: queries.find(({ error }) => error)?.error ?? null,
    failureReason: queries.find(({ failureReason }) => failureReason)?.failureReason ?? null,
    stale: useStale(...queries),
    /** Such as "3", or "50+" while there is more to read. It is empty when there is nothing to count. */
    count: items?.length ? `${items.length}${partial ? "+" : ""}` : "",
    loadMore: halted.loadMore ?? waiting.loadMore,
  };
}
