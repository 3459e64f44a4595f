import { CheckCheck, Inbox as InboxIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { useSearchParams } from "wouter";
import { usePaged } from "@/api/lists";
import type { InboxItem } from "@/api/records";
import { useStale } from "@/live/connection";
import { InCompany } from "@/records/company/InCompany";
import { inboxQuery } from "@/records/inbox/queries";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Screen } from "@/ui/Screen";
import { Empty, Loading } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { Answered } from "./Answered";
import { Item } from "./Item";
import { KeyHints, useItemKeys } from "./keys";

const keyOf = ({ id }: InboxItem) => id;

export default function Inbox() {
  const [params, setParams] = useSearchParams();
  const answered = params.get("show") === "answered";
  const linked = params.get("item") ?? "";
  const actions = (
    <>
      {!answered && <KeyHints />}
      <Button
        icon={CheckCheck}
        aria-pressed={answered}
        className="aria-pressed:border-accent aria-pressed:text-accent"
        onClick={() => setParams(answered ? {} : { show: "answered" })}
      >
        Answered
      </Button>
    </>
  );
  return (
    <Screen title="Inbox" actions={actions}>
      {answered ? <Answered /> : <Open key={linked} linked={linked} />}
    </Screen>
  );
}

/** A link names an item by its id, or by that of its approval, its channel or one of its tasks. */
const isNamed = ({ id, subjectId, taskIds }: InboxItem, linked: string) =>
  linked !== "" && (id === linked || subjectId === linked || taskIds.includes(linked));

function Open({ linked }: { linked: string }) {
  const { query, loadMore } = usePaged(inboxQuery);
  const stale = useStale(query);
  // The id of the linked item, "" if there is none, and undefined while it is looked for.
  const [start, setStart] = useState(linked ? undefined : "");
  const found = query.data?.find((item) => isNamed(item, linked));
  const allRead = query.data && !query.hasNextPage && !query.isFetching;
  if (start === undefined && (found || allRead)) setStart(found?.id ?? "");
  useEffect(() => {
    if (start === undefined) void loadMore?.();
  }, [start, loadMore]);
  useItemKeys(query.data, start);
  return (
    <Loaded what="the inbox" query={query}>
      {(items) =>
        start === undefined ? (
          <Loading />
        ) : (
          <>
            {linked && !start && (
              <div className="mx-auto w-full max-w-4xl px-4 pt-3 max-md:px-3">
                <Notice tone="info">What that link leads to has been dealt with.</Notice>
              </div>
            )}
            {items.length === 0 ? (
              <Empty icon={InboxIcon} title="Nothing waits for you">
                What an agent asks appears here, and a task that is blocked, is in review or cannot start without you.
              </Empty>
            ) : (
              <VirtualList
                label="Inbox"
                items={items}
                keyOf={keyOf}
                rowHeight={200}
                padding={10}
                current={start}
                alignCurrent="start"
                onEndReached={loadMore}
              >
                {(item) => (
                  <InCompany id={item.companyId}>
                    <Item item={item} stale={stale} />
                  </InCompany>
                )}
              </VirtualList>
            )}
          </>
        )
      }
    </Loaded>
  );
}
