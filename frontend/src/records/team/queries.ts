import { useQuery } from "@tanstack/react-query";
import { teamsQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

/** The current company's teams. The list is read once, however many components use it. */
export const useTeams = () => useQuery(teamsQuery(useCompany().id));
