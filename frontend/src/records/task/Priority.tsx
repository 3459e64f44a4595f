import clsx from "clsx";
import { ChevronDown, ChevronsUp, ChevronUp, Equal } from "lucide-react";
import type { ComponentProps } from "react";
import type { Task } from "@/api/records";
import { Select } from "@/ui/Field";

const looks = {
  urgent: { label: "Urgent", Icon: ChevronsUp },
  high: { label: "High", Icon: ChevronUp },
  medium: { label: "Medium", Icon: Equal },
  low: { label: "Low", Icon: ChevronDown },
};

export const priorityChoices = Object.entries(looks).map(([value, { label }]) => ({
  value: value as Task["priority"],
  label,
}));

export function Priority({ priority, iconOnly }: { priority: Task["priority"]; iconOnly?: boolean }) {
  const { label, Icon } = looks[priority];
  return (
    <span title={`${label} priority`} className="relative inline-flex shrink-0 items-center gap-1.5">
      <Icon aria-hidden className={clsx("size-3.5", priority === "urgent" ? "text-warn" : "text-muted")} />
      <span className={clsx(iconOnly && "sr-only")}>{label}</span>
    </span>
  );
}

export function PriorityPicker(props: ComponentProps<"select">) {
  return (
    <Select {...props}>
      {priorityChoices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}
