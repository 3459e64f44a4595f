import type { ComponentProps } from "react";
import { fieldProblem } from "@/api/problem";
import { Field, Input } from "./Field";

/** A box for a length of time. It takes text, since a box for numbers turns a typed 1:30 into 130, and 1,5 into 15. */
export const DurationInput = (props: ComponentProps<"input">) => <Input inputMode="decimal" {...props} />;

/** The number in a DurationInput of a Form, or null if it is empty. */
export function readDuration(field: (name: string) => string, name: string) {
  const text = field(name);
  if (text === "") return null;
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw fieldProblem(name, "must be a plain number, such as 90 or 1.5.");
  return Number(text);
}

export function readSeconds(field: (name: string) => string, name: string) {
  const minutes = readDuration(field, name);
  return minutes === null ? null : Math.round(minutes * 60);
}

interface Props extends ComponentProps<"input"> {
  label: string;
  hint: string;
  seconds: number | null;
}

/** A time that the API has in seconds and the person types in minutes, as part of a Form. */
export function MinutesField({ label, hint, seconds, ...input }: Props) {
  return (
    <Field label={label} unit="minutes" scale={60} hint={hint}>
      <DurationInput defaultValue={seconds === null ? "" : Number((seconds / 60).toFixed(3))} {...input} />
    </Field>
  );
}
