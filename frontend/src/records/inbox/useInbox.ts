import { useQuery } from "@tanstack/react-query";
import { usePaged } from "@/api/lists";
import { pendingApprovalsQuery, tasksQuery } from "@/api/queries";
import type { Agent, Approval, Connector, Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { useConnectors } from "@/records/connector/queries";
import { awaitsGitHub } from "@/records/review/pullRequest";

/** One thing that waits for the person. */
export type InboxItem = { id: string } & (
  | { kind: "company" }
  | { kind: "connector"; connector: Connector; agents: Agent[] }
  | { kind: "blocked" | "review" | "waiting"; task: Task }
);

function connectorItems(connectors: Connector[], everyone: Agent[], approvals: Approval[]) {
  return connectors.flatMap((connector): InboxItem[] => {
    const agents = everyone.filter(
      ({ connectorId, status }) =>
        connectorId === connector.id && status !== "terminated" && status !== "pending_approval",
    );
    const unusable = connector.status === "not_installed" || connector.status === "auth_required";
    const asked = approvals.some(({ kind, subjectId }) => kind === "connector" && subjectId === connector.id);
    return unusable && !asked && agents.length > 0 ? [{ id: connector.id, kind: "connector", connector, agents }] : [];
  });
}

/** A paused company and a connector that is not signed in have one item each, for all their tasks. */
const isStalled = (waiting: Task["waiting"]) =>
  waiting?.needsYou === true && waiting.for !== "company" && waiting.for !== "sign_in";

/** A running review or merge does not need the person, unless it is stalled. Nor does a wait for others on GitHub. */
const needsPerson = (task: Task) =>
  !awaitsGitHub(task) && (task.status === "blocked" || task.operationId === null || isStalled(task.waiting));

const isWithManager = (item: InboxItem) => item.kind === "blocked" && item.task.withManagerId !== null;

/** Whether an approval replaces a task in the inbox: a proposal to resume it, or the hire that it waits for. */
const standsFor = ({ kind, taskId, subjectId }: Approval, task: Task) =>
  (kind === "resume" && taskId === task.id) ||
  (kind === "hire" && task.status === "todo" && subjectId === task.assigneeAgentId);

function taskItems(halted: Task[], waiting: Task[], approvals: Approval[]) {
  // The lists are read separately, so a task that is changing its status can be in both for a moment.
  const haltedIds = new Set(halted.map(({ id }) => id));
  const item = (kind: "blocked" | "review" | "waiting", task: Task): InboxItem[] =>
    approvals.some((approval) => standsFor(approval, task)) ? [] : [{ id: task.id, kind, task }];
  return [
    ...halted.filter(needsPerson).flatMap((task) => item(task.status === "blocked" ? "blocked" : "review", task)),
    ...waiting.flatMap((task) => (haltedIds.has(task.id) || !isStalled(task.waiting) ? [] : item("waiting", task))),
  ];
}

/**
 * What waits for the person in this company. What holds up most work comes first.
 * The result can be passed to Loaded as a query. Its `data` has everything but the approvals.
 */
export function useInbox() {
  const company = useCompany();
  const halted = usePaged(tasksQuery(company.id, { status: ["blocked", "in_review"] }));
  const waiting = usePaged(tasksQuery(company.id, { stalled: true }));
  const agents = useAgents();
  const connectors = useConnectors();
  const pending = useQuery(pendingApprovalsQuery(company.id));
  const approvals = pending.data ?? [];
  const queries = [pending, halted.query, waiting.query, agents, connectors];

  const paused: InboxItem[] = company.status === "paused" ? [{ id: company.id, kind: "company" }] : [];
  // Finding the CLIs can take seconds after a start. Tasks are shown meanwhile,
  // but the inbox is not called empty until every list has been read.
  const known = halted.query.data &&
    waiting.query.data && [
      ...paused,
      ...connectorItems(connectors.data ?? [], agents.data ?? [], approvals),
      ...taskItems(halted.query.data, waiting.query.data, approvals),
    ];
  const allRead = queries.every(({ data }) => data);
  const items = known?.length || approvals.length || allRead ? known : undefined;
  const partial = !allRead || halted.query.hasNextPage || waiting.query.hasNextPage;
  const count = approvals.length + (items?.filter((item) => !isWithManager(item)).length ?? 0);
  return {
    data: items,
    approvals,
    error: queries.find(({ error }) => error)?.error ?? null,
    failureReason: queries.find(({ failureReason }) => failureReason)?.failureReason ?? null,
    stale: useStale(...queries),
    /**
     * Such as "3", or "50+" while there is more to read, or "" for none.
     * A blocked task is not counted while a manager is looking at it.
     */
    count: count ? `${count}${partial ? "+" : ""}` : "",
    loadMore: halted.loadMore ?? waiting.loadMore,
  };
}
