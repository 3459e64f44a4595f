import type { QueryKey } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { api, at } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import { queryClient } from "@/live/connection";
import { askIfLimitsStopRuns } from "@/records/budget/askIfRunsStop";
import { numberOrNull } from "@/records/budget/BudgetFields";
import { useCompany } from "@/records/company/current";

/** The only fields that can be null are limits. */
const isNumber = (value: unknown) => typeof value === "number" || value === null;

/**
 * For a form that stays open. A field follows the record until it is typed in, and only
 * those that were are saved, so that a change made elsewhere is neither hidden nor undone.
 */
export function useEdits<Fields extends object>(record: Fields, queryKey: QueryKey) {
  type Name = keyof Fields & string;
  const [typed, setTyped] = useState<Partial<Record<Name, string | boolean>>>({});
  const set = (name: Name, value: string | boolean) => setTyped((all) => ({ ...all, [name]: value }));
  const edits = Object.entries(typed).map(([name, value]) => [
    name,
    isNumber(record[name as Name]) ? numberOrNull(String(value)) : value,
  ]);
  return {
    edits: Object.fromEntries(edits) as Partial<Fields>,
    control: (name: Name) => ({
      name,
      value: String(typed[name] ?? record[name] ?? ""),
      onChange: ({ target }: { target: { value: string } }) => set(name, target.value),
    }),
    tick: (name: Name) => ({
      name,
      checked: Boolean(typed[name] ?? record[name]),
      onChange: ({ target }: { target: { checked: boolean } }) => set(name, target.checked),
    }),
    /** Waits for the write of the edits, and then shows the record as it was stored. */
    saving: async (write: Promise<unknown>) => {
      await write;
      await queryClient.refetchQueries({ queryKey });
      setTyped((now) => (now === typed ? {} : now));
      toast("Saved");
    },
  };
}

/** useEdits for the current company, with the write that saves it. */
export function useCompanyEdits() {
  const company = useCompany();
  const { edits, saving, ...controls } = useEdits(company, companiesQuery.queryKey);
  const save = async () => {
    await askIfLimitsStopRuns(company.id, company.id, edits.budgetMonthlyUsd, edits.budgetMonthlyTokens);
    await saving(api.PATCH("/companies/{id}", { ...at(company.id), body: edits }));
  };
  return { ...controls, save };
}
