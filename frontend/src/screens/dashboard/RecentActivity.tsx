import { useQuery } from "@tanstack/react-query";
import { answer, api, at } from "@/api/client";
import type { Event } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { EventRow } from "@/records/event/EventRow";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";

/** Leaves out the steps that the events around them repeat. */
function isNews({ type, subjectType, data }: Event) {
  if (subjectType === "operation") return (data as { status?: string } | undefined)?.status === "failed";
  return type !== "run.queued";
}

export function RecentActivity() {
  const { id } = useCompany();
  const query = useQuery({
    queryKey: ["event", "recent", id],
    queryFn: () => answer(api.GET("/companies/{id}/activity", at(id, { limit: 60 }))),
    select: ({ items }) => items.filter(isNews).slice(0, 8),
  });
  return (
    <Panel title="Recent activity" more={{ href: "/activity", label: "See the whole log" }}>
      <Loaded what="the activity" query={query}>
        {(events) => (
          <div className="divide-y">
            {events.map((event) => (
              <EventRow key={event.id} event={event} />
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
