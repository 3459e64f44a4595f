import { api, at } from "@/api/client";
import type { Connector } from "@/api/records";
import { AddChip, Chip, Chips } from "@/ui/Chips";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";

const bind = ({ id }: Connector, name: string, value: string | null) =>
  api.PATCH("/connectors/{id}", { ...at(id), body: { env: { [name]: value } } });

/** The names of a connector's bound variables. Their values can be written and never read. */
export function Variables({ connector, stale }: { connector: Connector; stale: boolean }) {
  return (
    <Chips>
      {connector.envNames.map((name) => (
        <Chip key={name} variable={name}>
          <EditButton
            name={name}
            title="Replace its value"
            aria-label={`Replace ${name}`}
            disabled={stale}
            dialog={(close) => <VariableDialog connector={connector} name={name} onClose={close} />}
          />
          <RemoveButton
            name={name}
            effect={`Its value is deleted from ${connector.name}. This cannot be undone.`}
            disabled={stale}
            act={() => bind(connector, name, null)}
          />
        </Chip>
      ))}
      <AddChip disabled={stale} dialog={(close) => <VariableDialog connector={connector} onClose={close} />}>
        Set a variable
      </AddChip>
    </Chips>
  );
}

function VariableDialog({ connector, name, onClose }: { connector: Connector; name?: string; onClose(): void }) {
  return (
    <Dialog title={name ? `Replace ${name}` : `Set a variable for ${connector.name}`} onClose={onClose}>
      <Form
        submitLabel="Save"
        submit={(field) => bind(connector, name ?? field("name"), field("value"))}
        onDone={onClose}
        onCancel={onClose}
      >
        {!name && (
          <Field label="Name">
            <Input name="name" data-field="env" required spellCheck={false} className="font-mono text-sm" />
          </Field>
        )}
        <Field label="Value" hint="It is kept in a private file, given to this CLI's runs, and never shown again.">
          <Input name="value" data-field="env.value" type="password" required autoComplete="new-password" />
        </Field>
      </Form>
    </Dialog>
  );
}
