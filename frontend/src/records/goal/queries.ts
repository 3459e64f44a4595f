import { useQuery } from "@tanstack/react-query";
import { goalsQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

/** The current company's goals. The list is read once, however many components use it. */
export const useGoals = () => useQuery(goalsQuery(useCompany().id));
