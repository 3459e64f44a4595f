import { companiesQuery } from "@/api/queries";
import { queryClient } from "@/live/connection";
import { companiesBeforeSetUp } from "./current";

/**
 * Keeps showing the present list of companies while `work` makes a new one. Otherwise the half-made company would
 * replace the form, and what the person typed would be lost if a later step is refused.
 */
export async function withCompaniesHeld(work: () => Promise<void>) {
  companiesBeforeSetUp.set(queryClient.getQueryData(companiesQuery.queryKey));
  try {
    await work();
  } finally {
    await queryClient.refetchQueries({ queryKey: companiesQuery.queryKey });
    companiesBeforeSetUp.set(undefined);
  }
}
