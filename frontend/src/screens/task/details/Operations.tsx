import { Workflow } from "lucide-react";
import type { Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { OperationRow } from "@/records/operation/OperationRow";
import { useOperationsOf } from "@/records/operation/queries";
import { useResume } from "@/records/operation/useResume";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";

export function Operations({ task }: { task: Task }) {
  const query = useOperationsOf(task.id);
  const stale = useStale(query);
  const { resume, question } = useResume();
  return (
    <>
      <Loaded what="the task's jobs" query={query}>
        {(operations) =>
          operations.length === 0 ? (
            <Empty icon={Workflow} title="No jobs yet">
              A job takes this task through its work and review, or through its merge.
            </Empty>
          ) : (
            operations.map((operation) => (
              <OperationRow key={operation.id} operation={operation} stale={stale} onResume={resume} />
            ))
          )
        }
      </Loaded>
      {question}
    </>
  );
}
