import { type NameProps, RecordName } from "@/ui/RecordName";
import { useWorkspaces } from "./queries";

export const WorkspaceName = (props: NameProps) => <RecordName {...props} list={useWorkspaces()} />;
