import { useQuery } from "@tanstack/react-query";
import { agentsQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

/** The current company's agents. The list is read once, however many components use it. */
export const useAgents = () => useQuery(agentsQuery(useCompany().id));

/** The agents that have not been terminated. It is undefined until the list has been read. */
export const useTeam = () => useAgents().data?.filter(({ status }) => status !== "terminated");
