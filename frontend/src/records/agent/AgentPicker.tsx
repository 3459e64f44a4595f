import type { Agent } from "@/api/records";
import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { statusLabel } from "@/ui/Status";
import { useAgents } from "./queries";

export const agentChoices = (agents?: Agent[]) =>
  agents?.map(({ id, name, status }) => ({
    id,
    name: status === "idle" || status === "running" ? name : `${name} (${statusLabel(status)})`,
    retired: status === "terminated",
  }));

export function AgentPicker(props: PickerProps) {
  return <RecordPicker {...props} choices={agentChoices(useAgents().data)} />;
}
