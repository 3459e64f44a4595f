import { fieldProblem } from "@/api/problem";
import { Field, Select } from "@/ui/Field";
import { DurationInput, readDuration } from "@/ui/MinutesField";

const units = { minutes: 60_000, hours: 3_600_000, days: 86_400_000 };
const mostDays = 3650;

export function readDeadline(field: (name: string) => string) {
  const amount = readDuration(field, "deadline");
  if (amount === null) return undefined;
  const ms = amount * units[field("deadlineUnit") as keyof typeof units];
  if (ms <= 0) throw fieldProblem("deadline", "must lie ahead. Give it a time above zero.");
  if (ms > mostDays * units.days) throw fieldProblem("deadline", `must be at most ${mostDays} days ahead.`);
  return new Date(Date.now() + ms).toISOString();
}

/** A time from now, as part of a Form. */
export function DeadlineField({ empty, required }: { empty: string; required?: boolean }) {
  return (
    <Field label="Deadline, from now" hint="Past it no agent starts, a live run is ended, and the job fails.">
      <div className="grid grid-cols-2 gap-3">
        <DurationInput name="deadline" required={required} placeholder={empty} />
        <Select id={undefined} name="deadlineUnit" aria-label="Unit">
          {Object.keys(units).map((unit) => (
            <option key={unit}>{unit}</option>
          ))}
        </Select>
      </div>
    </Field>
  );
}
