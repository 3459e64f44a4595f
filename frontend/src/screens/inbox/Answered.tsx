import { CheckCheck } from "lucide-react";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Approval } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { ApprovalCard } from "./ApprovalCard";

const keyOf = ({ id }: Approval) => id;

export function Answered() {
  const { id } = useCompany();
  const { query, loadMore } = usePaged(
    pagedList(["approval", "of", id], (paging) => api.GET("/companies/{id}/approvals", at(id, paging))),
  );
  return (
    <Loaded what="your answers" query={query}>
      {(approvals) => {
        const closed = approvals.filter(({ status }) => status !== "pending");
        return closed.length === 0 ? (
          <Empty icon={CheckCheck} title="No answers yet">
            What you approve, deny or answer is kept here.
          </Empty>
        ) : (
          <VirtualList
            label="Answered"
            items={closed}
            keyOf={keyOf}
            rowHeight={140}
            padding={10}
            onEndReached={loadMore}
          >
            {(approval) => <ApprovalCard approval={approval} />}
          </VirtualList>
        );
      }}
    </Loaded>
  );
}
