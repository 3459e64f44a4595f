import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { useProjects } from "./queries";

export const ProjectPicker = (props: PickerProps) => <RecordPicker {...props} choices={useProjects().data} />;
