import { queryOptions, useQuery } from "@tanstack/react-query";
import { isRemote } from "./access";
import { answer, api } from "./client";

/** The app shows no screen before it has this. */
export const callerQuery = queryOptions({ queryKey: ["caller"], queryFn: () => answer(api.GET("/caller")) });

/**
 * Whether this browser may see and change the set-up: settings, commands, companies, agents, workspaces, connectors,
 * secrets, routines, skills, and the budgets of companies and agents. A paired phone may not.
 */
export function useMaySetUp() {
  return useQuery(callerQuery).data?.scopes.includes("admin") ?? false;
}

/** Whether the app's editor, terminals and previews are where the person is, and not behind a proxy. */
export function useAtTheComputer() {
  return useMaySetUp() && !isRemote;
}
