import { CheckCheck, Inbox as InboxIcon } from "lucide-react";
import { useSearchParams } from "wouter";
import type { Approval } from "@/api/records";
import { type InboxItem, useInbox } from "@/records/inbox/useInbox";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { Answered } from "./Answered";
import { ApprovalCard } from "./ApprovalCard";
import { BlockedTask } from "./BlockedTask";
import { PausedCompany } from "./PausedCompany";
import { TaskInReview } from "./TaskInReview";
import { UnusableConnector } from "./UnusableConnector";
import { WaitingTask } from "./WaitingTask";

type Row = InboxItem | { id: string; kind: "approval"; approval: Approval };

const keyOf = ({ id }: Row) => id;

export default function Inbox() {
  const [params, setParams] = useSearchParams();
  const answered = params.get("show") === "answered";
  const toggle = (
    <Button
      icon={CheckCheck}
      aria-pressed={answered}
      className="aria-pressed:border-accent aria-pressed:text-accent"
      onClick={() => setParams(answered ? {} : { show: "answered" })}
    >
      Answered
    </Button>
  );
  return (
    <Screen title="Inbox" actions={toggle}>
      {answered ? <Answered /> : <Open />}
    </Screen>
  );
}

function Open() {
  const inbox = useInbox();
  return (
    <Loaded what="the inbox" query={inbox}>
      {(items) => {
        const rows: Row[] = [
          ...items.filter(({ kind }) => kind === "company"),
          ...inbox.approvals.map((approval): Row => ({ id: approval.id, kind: "approval", approval })),
          ...items.filter(({ kind }) => kind !== "company"),
        ];
        return rows.length === 0 ? (
          <Empty icon={InboxIcon} title="Nothing waits for you">
            What an agent asks appears here, and a task that is blocked, is in review or cannot start without you.
          </Empty>
        ) : (
          <VirtualList
            label="Inbox"
            items={rows}
            keyOf={keyOf}
            rowHeight={200}
            padding={10}
            onEndReached={inbox.loadMore}
          >
            {(item) => <Item item={item} stale={inbox.stale} />}
          </VirtualList>
        );
      }}
    </Loaded>
  );
}

function Item({ item, stale }: { item: Row; stale: boolean }) {
  switch (item.kind) {
    case "approval":
      return <ApprovalCard approval={item.approval} stale={stale} />;
    case "company":
      return <PausedCompany />;
    case "connector":
      return <UnusableConnector connector={item.connector} agents={item.agents} />;
    case "blocked":
      return <BlockedTask task={item.task} stale={stale} />;
    case "review":
      return <TaskInReview task={item.task} stale={stale} />;
    case "waiting":
      return <WaitingTask task={item.task} stale={stale} />;
  }
}
