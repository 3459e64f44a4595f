import { useId, useState } from "react";
import { fieldOf, fieldProblem } from "@/api/problem";
import { useLate } from "@/state/useLate";
import { DateInput } from "@/ui/DateInput";
import { FieldError } from "@/ui/Field";
import { inWordsOf } from "@/ui/refusal";

export interface Range {
  from?: string;
  to?: string;
}

const labels = { from: "First day", to: "Last day" };
type End = keyof typeof labels;
const ends = ["from", "to"] as const;

/** The days that are typed, and the last whole ones, which are those to ask for. */
export function useDayRange() {
  const [range, setRange] = useState<Range>({});
  const [faults, setFaults] = useState<Partial<Record<End, string>>>({});
  return { range, setRange, faults, setFaults, unfinished: ends.some((end) => faults[end]) };
}

interface Props extends ReturnType<typeof useDayRange> {
  /** The range, with the API's choice for an end that was not typed. */
  shown: Range;
  error: Error | null;
}

/** Two dates in a row that wraps, and below them what is wrong with either. */
export function DayRange({ shown, error, setRange, faults, setFaults }: Props) {
  const errorId = useId();
  const wrongEnd = ends.find((end) => faults[end]) ?? ends.find((end) => end === fieldOf(error));
  const fault = wrongEnd && faults[wrongEnd];
  const wrong = wrongEnd && (fault ? fieldProblem(wrongEnd, fault) : error);
  // Every date is wrong while it is half typed.
  const told = useLate(Boolean(wrong), 700);
  const date = (end: End) => (
    <DateInput
      aria-label={labels[end]}
      aria-invalid={(told && wrongEnd === end) || undefined}
      aria-describedby={told && wrongEnd === end ? errorId : undefined}
      className="w-36! max-sm:flex-1 max-sm:basis-32 max-sm:px-1.5"
      day={shown[end] ?? ""}
      onDay={(day, found) => {
        setFaults({ ...faults, [end]: found || (day ? "" : "is required.") });
        if (day && !found) setRange({ ...shown, [end]: day });
      }}
    />
  );
  return (
    <>
      {date("from")}
      <span className="text-muted">to</span>
      {date("to")}
      {told && wrongEnd && wrong && (
        <FieldError id={errorId} className="w-full text-right">
          {inWordsOf({ label: labels[wrongEnd] }, wrong)}
        </FieldError>
      )}
    </>
  );
}
