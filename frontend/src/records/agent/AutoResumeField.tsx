import { CheckField } from "@/ui/CheckField";

export const readAutoResume = (field: (name: string) => string) => ({ autoResume: field("autoResume") === "on" });

/** It is proposed for a new agent. */
export function AutoResumeField({ defaultChecked = true }: { defaultChecked?: boolean }) {
  return (
    <CheckField
      name="autoResume"
      label="Resume an interrupted task by itself"
      hint="After a crash or a reboot, at whatever step. At most three times in a row."
      defaultChecked={defaultChecked}
    />
  );
}
