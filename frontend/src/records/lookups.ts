// The current company's short lists. Each is read once, however many rows and pickers use it.
import { useQuery } from "@tanstack/react-query";
import { agentsQuery, connectorsQuery, goalsQuery, projectsQuery, teamsQuery, workspacesQuery } from "@/api/queries";
import { useCompany } from "@/records/company/current";

export const useAgents = () => useQuery(agentsQuery(useCompany().id));
export const useWorkspaces = () => useQuery(workspacesQuery(useCompany().id));
export const useProjects = () => useQuery(projectsQuery(useCompany().id));
export const useGoals = () => useQuery(goalsQuery(useCompany().id));
export const useTeams = () => useQuery(teamsQuery(useCompany().id));
export const useConnectors = () =>
  useQuery({
    ...connectorsQuery,
    // No event says that a rate limit has lifted.
    refetchInterval: ({ state }) => (state.data?.some(({ pausedUntil }) => pausedUntil) ? 5000 : false),
  });

/** The agents that have not been terminated, once they are known. */
export const useTeam = () => useAgents().data?.filter(({ status }) => status !== "terminated");

export function byId<T extends { id: string }>({ data }: { data?: T[] }, id: string | null | undefined) {
  return data?.find((record) => record.id === id);
}
