import { useQuery } from "@tanstack/react-query";
import { connectorsQuery } from "@/api/queries";

/** Every connector. They belong to the app, and not to a company. */
export const useConnectors = () =>
  useQuery({
    ...connectorsQuery,
    // The app sends no event when a limit lifts, so the list is polled while a connector is held by one.
    refetchInterval: ({ state }) =>
      state.data?.some(({ pausedUntil, reservedUntil }) => pausedUntil ?? reservedUntil) ? 5000 : false,
  });
