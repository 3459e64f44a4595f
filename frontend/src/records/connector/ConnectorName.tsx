import { type NameProps, RecordName } from "@/ui/RecordName";
import { useConnectors } from "./queries";

export const ConnectorName = (props: NameProps) => <RecordName {...props} list={useConnectors()} />;
