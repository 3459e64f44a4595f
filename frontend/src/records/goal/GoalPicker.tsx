import { type PickerProps, RecordPicker } from "@/ui/RecordPicker";
import { useGoals } from "./queries";

export function GoalPicker(props: PickerProps) {
  return <RecordPicker {...props} choices={useGoals().data?.map(({ id, title }) => ({ id, name: title }))} />;
}
