import { type NameProps, RecordName } from "@/ui/RecordName";
import { useAgents } from "./queries";

export const AgentName = (props: NameProps) => <RecordName {...props} list={useAgents()} />;
