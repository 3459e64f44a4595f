import type { ComponentProps } from "react";
import { Select } from "./Field";
import { useDraftChoice } from "./useDraftField";

export interface PickerProps extends Omit<ComponentProps<"select">, "value" | "defaultValue" | "onChange"> {
  /** The label of choosing nothing. */
  none: string;
  /** An id that is not offered. */
  except?: string | null;
  defaultValue?: string | null;
  value?: string | null;
  onChange?(id: string): void;
}

interface Choice {
  id: string;
  name: string;
  /** A retired record is listed only while it is the chosen one. */
  retired?: boolean;
}

/** A select of records. Its value is the id of the chosen one, or "" for none. */
export function RecordPicker({
  choices,
  none,
  except,
  defaultValue,
  value,
  onChange,
  ...props
}: PickerProps & { choices?: Choice[] }) {
  const [picked, setPicked] = useDraftChoice(props.name ?? "", defaultValue ?? "");
  const id = (value === undefined ? picked : value) ?? "";
  return (
    <Select
      {...props}
      value={id}
      onChange={({ target }) => {
        if (value === undefined) setPicked(target.value);
        onChange?.(target.value);
      }}
    >
      <option value="">{none}</option>
      {/* A form that is sent before the list arrives keeps its value. */}
      {!choices && id && <option value={id}>Loading…</option>}
      {choices
        ?.filter((choice) => choice.id === id || (choice.id !== except && !choice.retired))
        .map((choice) => (
          <option key={choice.id} value={choice.id}>
            {choice.name}
          </option>
        ))}
    </Select>
  );
}
