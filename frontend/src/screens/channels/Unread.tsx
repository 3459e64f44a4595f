import { useQuery } from "@tanstack/react-query";
import { channelsQuery } from "@/api/queries";
import type { Channel } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { Count } from "@/ui/Count";

/** The API stops counting at 100. */
export function Unread({ channels }: { channels: Channel[] }) {
  const count = channels.reduce((sum, { unread }) => sum + unread, 0);
  return <Count>{count > 99 ? "99+" : count}</Count>;
}

export function UnreadCount() {
  return <Unread channels={useQuery(channelsQuery(useCompany().id)).data ?? []} />;
}
