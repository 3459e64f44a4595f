import { Repeat } from "lucide-react";
import { Link } from "wouter";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Task } from "@/api/records";
import { formatInstant } from "@/text/format";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";

const causes = { schedule: "Schedule", catch_up: "Catch-up", webhook: "Webhook", manual: "By hand" };
const outcomes = { skipped: "Skipped", missed: "Missed", failed: "Failed" };

export function MadeTask(props: { taskKey: string | null; status: Task["status"] | null; none: string }) {
  if (!props.taskKey || !props.status) return <span className="text-muted">{props.none}</span>;
  return (
    <Link href={`/tasks/${props.taskKey}`} className="inline-flex items-center gap-1.5 align-top hover:underline">
      <Status status={props.status} iconOnly />
      {props.taskKey}
    </Link>
  );
}

export function Firings({ routineId }: { routineId: string }) {
  const { query, loadMore } = usePaged(
    pagedList([["routine", "task"], "firings", routineId], (paging) =>
      api.GET("/routines/{id}/firings", at(routineId, paging)),
    ),
  );
  return (
    <Loaded what="its history" query={query}>
      {(firings) =>
        firings.length === 0 ? (
          <Empty icon={Repeat} title="It has not fired yet">
            Each time that it is due or called is listed here, with the task that it made or why it made none.
          </Empty>
        ) : (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <section aria-label="History" tabIndex={0} className="overflow-y-auto">
            <RecordTable columns={{ When: "w-44", Cause: "w-22", Result: "" }}>
              {firings.map((firing) => (
                <tr key={firing.id}>
                  <td>{formatInstant((firing.outcome === "missed" && firing.dueAt) || firing.createdAt)}</td>
                  <td className="text-muted">{causes[firing.cause]}</td>
                  <td>
                    {firing.outcome === "created" ? (
                      <MadeTask taskKey={firing.taskKey} status={firing.taskStatus} none="Its task was removed" />
                    ) : (
                      <p className="whitespace-normal py-1.5 pr-4">
                        {outcomes[firing.outcome]}. <span className="text-muted">{firing.detail}</span>
                      </p>
                    )}
                  </td>
                </tr>
              ))}
            </RecordTable>
            {query.hasNextPage && (
              <Button className="m-4" onClick={() => loadMore?.()}>
                Show older ones
              </Button>
            )}
          </section>
        )
      }
    </Loaded>
  );
}
