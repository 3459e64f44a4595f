import { Inbox as InboxIcon } from "lucide-react";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { BlockedTask } from "./BlockedTask";
import { PausedCompany } from "./PausedCompany";
import { TaskInReview } from "./TaskInReview";
import { UnusableConnector } from "./UnusableConnector";
import { type InboxItem, useInbox } from "./useInbox";
import { WaitingTask } from "./WaitingTask";

const keyOf = ({ id }: InboxItem) => id;

export default function Inbox() {
  const inbox = useInbox();
  return (
    <Screen title="Inbox">
      <Loaded what="the inbox" query={inbox}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={InboxIcon} title="Nothing waits for you">
              A task that is blocked, is in review or cannot start without you appears here.
            </Empty>
          ) : (
            <VirtualList
              label="Inbox"
              items={items}
              keyOf={keyOf}
              rowHeight={200}
              padding={10}
              onEndReached={inbox.loadMore}
            >
              {(item) => <Item item={item} stale={inbox.stale} />}
            </VirtualList>
          )
        }
      </Loaded>
    </Screen>
  );
}

function Item({ item, stale }: { item: InboxItem; stale: boolean }) {
  switch (item.kind) {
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
