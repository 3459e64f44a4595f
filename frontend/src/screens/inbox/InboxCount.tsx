import { useQuery } from "@tanstack/react-query";
import { inboxTotalQuery } from "@/records/inbox/queries";
import { Count } from "@/ui/Count";

export const InboxCount = () => <Count>{useQuery(inboxTotalQuery).data ?? 0}</Count>;
