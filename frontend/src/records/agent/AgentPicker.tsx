import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { statusLabel } from "@/ui/Status";
import { useAgents } from "./queries";

export function AgentPicker(props: PickerProps) {
  const choices = useAgents().data?.map(({ id, name, status }) => ({
    id,
    name: status === "idle" || status === "running" ? name : `${name} (${statusLabel(status)})`,
    retired: status === "terminated",
  }));
  return <RecordPicker {...props} choices={choices} />;
}
