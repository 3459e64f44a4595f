import { useInbox } from "@/records/inbox/useInbox";
import { Count } from "@/ui/Count";

export const InboxCount = () => <Count>{useInbox().count}</Count>;
