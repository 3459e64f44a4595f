import { History } from "lucide-react";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Event } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { EventRow } from "@/records/event/EventRow";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";

const keyOf = ({ id }: Event) => id;

const activityQuery = (companyId: string) =>
  pagedList(["event", "of", companyId], (paging) => api.GET("/companies/{id}/activity", at(companyId, paging)));

export default function Activity() {
  const { query, loadMore } = usePaged(activityQuery(useCompany().id));
  return (
    <Screen title="Activity">
      <Loaded what="the activity" query={query}>
        {(events) =>
          events.length === 0 ? (
            <Empty icon={History} title="No activity yet">
              Every change to this company is listed here, with who made it.
            </Empty>
          ) : (
            <VirtualList label="Activity" items={events} keyOf={keyOf} rowHeight={37} onEndReached={loadMore}>
              {(event) => (
                <div className="border-b">
                  <EventRow event={event} />
                </div>
              )}
            </VirtualList>
          )
        }
      </Loaded>
    </Screen>
  );
}
