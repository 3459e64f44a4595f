import type { InboxItem } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { TitledRequest } from "@/records/approval/Request";
import { ApprovalCard } from "./ApprovalCard";
import { Card } from "./Card";
import { HeldTasks } from "./HeldTasks";
import { SharedCause } from "./SharedCause";
import { BlockedTask, TaskBody } from "./TaskBody";
import { UnreadMessages } from "./UnreadMessages";

interface Props {
  item: InboxItem;
  stale: boolean;
}

export function Item({ item, stale }: Props) {
  const { kind, approval, channel, tasks, taskIds } = item;
  if (channel) return <UnreadMessages item={item} channel={channel} />;
  const proposal = approval?.kind === "resume" ? approval : undefined;
  const ownCause = kind === "blocked" || kind === "review" || kind === "stalled" || kind === "unassigned" || proposal;
  const task = ownCause && taskIds.length === 1 && tasks[0];
  if (task) {
    const agent = task.assigneeAgentId && (
      <span className="truncate">
        <AgentName id={task.assigneeAgentId} />
      </span>
    );
    return (
      <Card title={`${task.key} · ${task.title}`} href={`/tasks/${task.key}`} at={item.since} aside={agent}>
        {proposal ? (
          <BlockedTask task={task} stale={stale}>
            <TitledRequest approval={proposal} />
          </BlockedTask>
        ) : (
          <TaskBody task={task} stale={stale} />
        )}
      </Card>
    );
  }
  if (!approval) return <SharedCause item={item} stale={stale} />;
  return (
    <ApprovalCard approval={approval}>
      <HeldTasks item={item} stale={stale} />
    </ApprovalCard>
  );
}
