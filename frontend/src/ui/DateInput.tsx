import { type ComponentProps, useEffect, useRef } from "react";
import { Input } from "./Field";
import { useDraftChoice } from "./useDraftField";

/** The years that the API takes. */
const [firstYear, lastYear] = [1970, 9999];

/** What is wrong with the date in a box, in words that follow its label, or "" for nothing. */
function faultOf({ validity, value }: HTMLInputElement) {
  if (validity.badInput) return "is not a whole date, or is a day that its month does not have.";
  const year = Number.parseInt(value, 10);
  if (!value || (year >= firstYear && year <= lastYear)) return "";
  return `has the year ${year}. Write all four digits of a year from ${firstYear} to ${lastYear}.`;
}

interface Props extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  /** A day as YYYY-MM-DD, or "". It is shown whenever the box is not being typed in. */
  day: string;
  /** Called as it is typed in, with the day, and with what is wrong with it or "". */
  onDay(day: string, fault: string): void;
}

/**
 * While a date is typed, its box passes through no date and through the years 2, 20 and 202. Setting its value
 * then would send the next keys to the wrong part, so React does not control it.
 */
export function DateInput({ day, onDay, ...props }: Props) {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!box.current || box.current.value === day || box.current === document.activeElement) return;
    box.current.value = day;
    box.current.setCustomValidity("");
  }, [day]);
  const report = (input: HTMLInputElement) => {
    const fault = faultOf(input);
    input.setCustomValidity(fault);
    onDay(input.value, fault);
  };
  return (
    <Input
      ref={box}
      type="date"
      // Without it, the year takes six digits.
      max="9999-12-31"
      onChange={({ currentTarget }) => report(currentTarget)}
      // From no date to a part of one and back, the value stays "" and no change is reported.
      onKeyUp={({ currentTarget }) => currentTarget.value === "" && report(currentTarget)}
      {...props}
    />
  );
}

/** A DateInput as part of a Form, which refuses a wrong date. A saved date that is left alone is never refused. */
export function DateControl({ name, defaultValue }: { name: string; defaultValue: string }) {
  const [day, setDay] = useDraftChoice(name, defaultValue);
  return <DateInput name={name} day={day} onDay={setDay} />;
}
