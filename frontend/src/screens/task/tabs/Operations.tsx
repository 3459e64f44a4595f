import { useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { useStale } from "@/live/connection";
import { OperationRow, operationKinds } from "@/records/operation/OperationRow";
import { useResume } from "@/records/operation/useResume";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import type { TabProps } from "./TabProps";

export function Operations({ task }: TabProps) {
  const query = useQuery({
    ...wholeList([operationKinds, "operations", task.id], (paging) =>
      api.GET("/tasks/{id}/operations", at(task.id, paging)),
    ),
    meta: { taskId: task.id },
  });
  const stale = useStale(query);
  const { resume, question } = useResume();
  return (
    <>
      <Loaded what="the task's operations" query={query}>
        {(operations) =>
          operations.length === 0 ? (
            <Empty icon={Workflow} title="No operations yet">
              An operation takes this task through its work and review, or through its merge.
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
