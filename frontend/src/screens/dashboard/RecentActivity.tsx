import { useQuery } from "@tanstack/react-query";
import { answer, api, at } from "@/api/client";
import { useCompany } from "@/app/company";
import { EventRow } from "@/records/EventRow";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "./Panel";

export function RecentActivity() {
  const { id } = useCompany();
  const query = useQuery({
    queryKey: ["event", "recent", id],
    queryFn: () => answer(api.GET("/companies/{id}/activity", at(id, { limit: 24 }))),
    // An operation's events repeat what those of its run say.
    select: ({ items }) => items.filter(({ subjectType }) => subjectType !== "operation").slice(0, 8),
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
