import { useQuery } from "@tanstack/react-query";
import type { MouseEvent, ReactNode } from "react";
import { byId } from "@/api/lists";
import { companiesQuery } from "@/api/queries";
import { CurrentCompany, chosenCompanyId } from "./current";

/** Shows a record of any company. Following a link in it switches to that company. */
export function InCompany({ id, children }: { id: string; children: ReactNode }) {
  const company = byId(useQuery(companiesQuery), id);
  const follow = ({ target }: MouseEvent) => (target as Element).closest("a[href^='#']") && chosenCompanyId.set(id);
  return (
    company && (
      <CurrentCompany value={company}>
        <div className="contents" onClickCapture={follow}>
          {children}
        </div>
      </CurrentCompany>
    )
  );
}

/** Whether a record's company is worth naming. */
export function useSeveralCompanies() {
  const companies = useQuery(companiesQuery).data ?? [];
  return companies.filter(({ status }) => status !== "archived").length > 1;
}
