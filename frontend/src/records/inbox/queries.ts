// Any change of state can change the inbox, so these keys begin with "event".
import { queryOptions } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import { pagedList } from "@/api/lists";

export const inboxKey = ["event", "inbox"];

export const inboxQuery = pagedList([...inboxKey, "items"], (query) => api.GET("/inbox", { params: { query } }));

export const inboxTotalQuery = queryOptions({
  queryKey: [...inboxKey, "total"],
  queryFn: async () => (await answer(api.GET("/inbox", { params: { query: { limit: 1 } } }))).total,
});

/** What has happened since the person last looked. It has the first items of the inbox. */
export const statusQuery = queryOptions({
  queryKey: [...inboxKey, "status"],
  queryFn: () => answer(api.GET("/status")),
});
