import { useQueries, useQuery } from "@tanstack/react-query";
import { companiesQuery, runningQuery } from "@/api/queries";
import { counted } from "@/text/format";

export const stopsInWords = (runs: number) =>
  runs === 0 ? "No run is live." : `This stops ${counted(runs, "live run")} at once. The files stay as they are.`;

/** A sentence on how many runs a stop would end: those of one company, or of all. */
export function LiveRuns({ companyId }: { companyId?: string }) {
  const companies = useQuery(companiesQuery).data ?? [];
  const stopped = companies.filter(({ id }) => !companyId || id === companyId);
  const lists = useQueries({ queries: stopped.map(({ id }) => runningQuery(id)) });
  if (lists.some(({ data }) => !data)) return "This stops every live run at once. The files stay as they are.";
  return stopsInWords(lists.reduce((sum, { data = [] }) => sum + data.length, 0));
}
