import { Field, Input, Select } from "@/ui/Field";

const units = { minutes: 60_000, hours: 3_600_000, days: 86_400_000 };

export function readDeadline(field: (name: string) => string) {
  if (!field("deadline")) return undefined;
  const ms = Number(field("deadline")) * units[field("deadlineUnit") as keyof typeof units];
  if (ms <= 0) throw new Error("The deadline must lie ahead. Give it a time above zero, or leave it empty.");
  return new Date(Date.now() + ms).toISOString();
}

/** A time from now, as part of a Form. */
export function DeadlineField({ empty, required }: { empty: string; required?: boolean }) {
  return (
    <Field label="Deadline, from now" hint="Past it no agent starts, a live run is ended, and the job fails.">
      <div className="grid grid-cols-2 gap-3">
        <Input name="deadline" type="number" step="any" min={0} max={99_999} required={required} placeholder={empty} />
        <Select id={undefined} name="deadlineUnit" aria-label="Unit">
          {Object.keys(units).map((unit) => (
            <option key={unit}>{unit}</option>
          ))}
        </Select>
      </div>
    </Field>
  );
}
