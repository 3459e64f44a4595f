import { api, at } from "@/api/client";
import { channelsQuery } from "@/api/queries";
import type { Channel } from "@/api/records";
import { queryClient } from "@/live/connection";
import { inboxKey } from "@/records/inbox/queries";

/** No event follows this write, so what counts unread messages is read again here. */
export async function markRead({ id, companyId }: Pick<Channel, "id" | "companyId">) {
  await api.POST("/channels/{id}/read", at(id));
  void queryClient.invalidateQueries({ queryKey: channelsQuery(companyId).queryKey });
  void queryClient.invalidateQueries({ queryKey: inboxKey });
}
