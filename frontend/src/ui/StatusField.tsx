import { Field, Select } from "./Field";
import { statusLabel } from "./Status";

type Name = Parameters<typeof statusLabel>[0];

/** A Form's field named status. */
export function StatusField({ statuses, defaultValue }: { statuses: Name[]; defaultValue?: Name }) {
  return (
    <Field label="Status">
      <Select name="status" defaultValue={defaultValue}>
        {statuses.map((status) => (
          <option key={status} value={status}>
            {statusLabel(status)}
          </option>
        ))}
      </Select>
    </Field>
  );
}
