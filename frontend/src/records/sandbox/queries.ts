import { queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";

const sandboxQuery = queryOptions({
  queryKey: ["sandbox"],
  queryFn: () => answer(api.GET("/sandbox")),
  // No event says that a sandbox has been installed, which is done in another window.
  staleTime: ({ state }) => (state.data?.available ? Number.POSITIVE_INFINITY : 0),
});

/** Whether this computer can start a sandbox, and the hosts that every sandbox reaches. */
export const useSandbox = () => useQuery(sandboxQuery);
