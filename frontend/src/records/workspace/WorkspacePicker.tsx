import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { useWorkspaces } from "./queries";

export const WorkspacePicker = (props: PickerProps) => <RecordPicker {...props} choices={useWorkspaces().data} />;
