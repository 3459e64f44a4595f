import { createContext, use, useLayoutEffect } from "react";
import type { Company } from "@/api/records";
import { Value } from "@/state/value";

const storageKey = "agentco.company";

export const chosenCompanyId = new Value(localStorage.getItem(storageKey) ?? "");
chosenCompanyId.subscribe(() => localStorage.setItem(storageKey, chosenCompanyId.get()));

/** Shown in place of the real list while a company is being set up. See withCompaniesHeld. */
export const companiesBeforeSetUp = new Value<Company[] | undefined>(undefined);

/** The demo that was started from this page, until its notice is dismissed. */
export const demoCompanyId = new Value("");

export const CurrentCompany = createContext<Company | undefined>(undefined);

/** The company that the shell shows. */
export function useCompany() {
  const company = use(CurrentCompany);
  if (!company) throw new Error("useCompany is called outside the shell.");
  return company;
}

/** Switches to the company of a record that was opened by its address. */
export function useCompanyOf({ companyId }: { companyId: string }) {
  useLayoutEffect(() => chosenCompanyId.set(companyId), [companyId]);
}
