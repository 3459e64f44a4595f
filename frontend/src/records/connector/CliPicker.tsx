import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { useConnectors } from "./queries";

/** Offers the agent CLIs. It leaves out the connectors that run the person's own programs. */
export function CliPicker(props: PickerProps) {
  return (
    <RecordPicker
      {...props}
      choices={useConnectors().data?.filter(({ kind }) => kind !== "process" && kind !== "acp")}
    />
  );
}
