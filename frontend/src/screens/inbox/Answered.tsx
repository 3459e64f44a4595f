import { useQuery } from "@tanstack/react-query";
import { CheckCheck } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import { companiesQuery } from "@/api/queries";
import type { Approval } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { InCompany } from "@/records/company/InCompany";
import { Field, Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { ApprovalCard } from "./ApprovalCard";

const keyOf = ({ id }: Approval) => id;

/** The inbox covers all companies, and each keeps its own answers. */
export function Answered() {
  const [companyId, setCompanyId] = useState(useCompany().id);
  const companies =
    useQuery(companiesQuery).data?.filter(({ id, status }) => status !== "archived" || id === companyId) ?? [];
  return (
    <>
      {companies.length > 1 && (
        <div className="mx-auto w-full max-w-4xl px-4 pt-3 max-md:px-3">
          <Field label="Company" className="max-w-64">
            <Select value={companyId} onChange={({ target }) => setCompanyId(target.value)}>
              {companies.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        </div>
      )}
      <InCompany key={companyId} id={companyId}>
        <Answers />
      </InCompany>
    </>
  );
}

function Answers() {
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
