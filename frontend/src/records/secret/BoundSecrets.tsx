import { useState } from "react";
import { Link } from "wouter";
import { useStale } from "@/live/connection";
import { AddChip, Chip, Chips } from "@/ui/Chips";
import { Dialog } from "@/ui/Dialog";
import { Field, Select } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { bind, type Holder, UnbindButton, useSecrets, VariableField } from "./bindings";

/** Shows and edits the secrets of one agent or connector. */
export default function BoundSecrets(holder: Holder) {
  const query = useSecrets();
  const stale = useStale(query);
  const id = holder.agentId ?? holder.connectorId;
  return (
    <Loaded what="the secrets" query={query}>
      {(secrets) =>
        secrets.length === 0 ? (
          <p className="text-muted">
            None.{" "}
            <Link href="/secrets" className="text-accent underline">
              Add a secret
            </Link>{" "}
            to give it here.
          </p>
        ) : (
          <Chips>
            {secrets
              .flatMap(({ bindings }) => bindings)
              .filter(({ agentId, connectorId }) => (agentId ?? connectorId) === id)
              .map((binding) => (
                <Chip
                  key={binding.variable}
                  variable={binding.variable}
                  note={binding.secret === binding.variable ? "" : binding.secret}
                >
                  <UnbindButton binding={binding} stale={stale} />
                </Chip>
              ))}
            <AddChip
              disabled={stale}
              dialog={(close) => <PickSecret holder={holder} names={secrets.map(({ name }) => name)} onClose={close} />}
            >
              Give a secret
            </AddChip>
          </Chips>
        )
      }
    </Loaded>
  );
}

function PickSecret({ holder, names, onClose }: { holder: Holder; names: string[]; onClose(): void }) {
  const [secret, setSecret] = useState(names[0] ?? "");
  return (
    <Dialog title="Give a secret" onClose={onClose}>
      <Form
        submitLabel="Give"
        submit={(field) => bind(holder, field("variable"), secret)}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Secret">
          <Select autoFocus value={secret} onChange={({ target }) => setSecret(target.value)}>
            {names.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <VariableField secret={secret} />
      </Form>
    </Dialog>
  );
}
