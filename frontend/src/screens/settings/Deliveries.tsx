import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { readFirst } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { formatInstant } from "@/text/format";
import { plain } from "@/text/plain";
import { Dialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";

export function Deliveries({ webhook: { id, name }, onClose }: { webhook: Schemas["Webhook"]; onClose(): void }) {
  const query = useQuery({
    queryKey: ["webhook", id, "deliveries"],
    queryFn: () => readFirst(20, (paging) => api.GET("/webhooks/{id}/deliveries", at(id, paging))),
    // No event tells of an attempt.
    refetchInterval: 2000,
    gcTime: 0,
  });
  return (
    <Dialog title={`Latest deliveries to ${name}`} onClose={onClose}>
      <Loaded what="the deliveries" query={query}>
        {({ items }) => (
          <ul className="divide-y">
            {items.length === 0 && <li className="text-muted">Nothing has been sent yet.</li>}
            {items.map(({ id, status, notice, error, nextAt, createdAt }) => (
              <li key={id} className="py-2">
                <div className="flex items-center gap-3">
                  <Status status={status} className="w-22" />
                  <span className="flex-1 truncate">{plain(notice.title)}</span>
                  <RelativeTime at={createdAt} className="shrink-0 text-muted text-sm" />
                </div>
                {error && status !== "delivered" && (
                  <p className="wrap-anywhere pl-25 text-muted text-sm">
                    {plain(error)}
                    {nextAt && ` · next attempt ${formatInstant(nextAt)}`}
                  </p>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
