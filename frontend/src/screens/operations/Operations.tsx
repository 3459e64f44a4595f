import { Workflow, X } from "lucide-react";
import { useSearchParams } from "wouter";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Operation } from "@/api/records";
import { useStale } from "@/live/connection";
import { useCompany } from "@/records/company/current";
import { OperationRow, operationKinds } from "@/records/operation/OperationRow";
import { useResume } from "@/records/operation/useResume";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";

const keyOf = ({ id }: Operation) => id;

export default function Operations() {
  const { id } = useCompany();
  const [params, setParams] = useSearchParams();
  const filter = { open: params.has("open") || undefined, batchId: params.get("batch") ?? undefined };
  const { query, loadMore } = usePaged(
    pagedList([operationKinds, "of", id, filter], (paging) =>
      api.GET("/companies/{id}/operations", at(id, { ...filter, ...paging })),
    ),
  );
  const stale = useStale(query);
  const { resume, question } = useResume();
  const show = (open: boolean, batch?: string) =>
    setParams({ ...(open && { open: "1" }), ...(batch && { batch }) }, { replace: true });
  const actions = (
    <>
      {filter.batchId && (
        <Button icon={X} title="Show every batch" onClick={() => show(!!filter.open)}>
          One batch
        </Button>
      )}
      {[false, true].map((open) => (
        <Button
          key={`${open}`}
          variant="quiet"
          aria-pressed={open === !!filter.open}
          className="aria-pressed:bg-hover aria-pressed:text-ink"
          onClick={() => show(open, filter.batchId)}
        >
          {open ? "Under way" : "All"}
        </Button>
      ))}
    </>
  );
  return (
    <Screen title="Jobs" actions={actions}>
      <Loaded what="the jobs" query={query}>
        {(operations) =>
          operations.length === 0 ? (
            <Empty icon={Workflow} title={filter.open ? "Nothing is under way" : "No jobs yet"}>
              A job takes a task through its work and review, or through its merge. To give one a deadline, choose
              “Start…” on a task.
            </Empty>
          ) : (
            <VirtualList label="Jobs" items={operations} keyOf={keyOf} rowHeight={55} onEndReached={loadMore}>
              {(operation) => <OperationRow operation={operation} stale={stale} onResume={resume} namesTask />}
            </VirtualList>
          )
        }
      </Loaded>
      {question}
    </Screen>
  );
}
