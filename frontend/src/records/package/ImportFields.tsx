import { CliPicker } from "@/records/connector/CliPicker";
import { Field, Select } from "@/ui/Field";
import type { Import } from "./importPackage";

type Collision = NonNullable<Import["onCollision"]>;

export function CollisionField({ value, onChange }: { value?: Collision; onChange(value: Collision): void }) {
  return (
    <Field label="Where a name is taken">
      <Select value={value ?? "skip"} onChange={({ target }) => onChange(target.value as Collision)}>
        <option value="skip">Keep what is there</option>
        <option value="rename">Add it under a new name</option>
        <option value="replace">Replace what is there</option>
      </Select>
    </Field>
  );
}

export function ConnectorField({ label, onChange }: { label: string; onChange?(id: string): void }) {
  return (
    <Field label={label}>
      <CliPicker name="connectorId" none="The first that is ready" onChange={onChange} />
    </Field>
  );
}
