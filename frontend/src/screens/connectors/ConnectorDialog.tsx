import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Connector, Schemas } from "@/api/records";
import { limitInput, numberOrNull } from "@/records/budget/BudgetFields";
import { runsOwnProgram, takesCommand } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { useDraftChoice } from "@/ui/useDraftField";

export const isBuiltIn = ({ id, kind }: Connector) => id === kind;

/** Edits a connector, or without one adds one. */
export function ConnectorDialog({ connector, onClose }: { connector?: Connector; onClose(): void }) {
  const connectors = useConnectors();
  const draft = `connector ${connector?.id ?? "new"}`;
  const [kind, setKind] = useDraftChoice("kind", connector?.kind ?? connectors.data?.[0]?.kind, draft);
  const hasCli = !takesCommand(byId(connectors, kind));
  const hasModel = !runsOwnProgram(byId(connectors, kind));
  const submit = (field: (name: string) => string) => {
    const body: Schemas["ConnectorFields"] = {
      name: field("name"),
      notes: field("notes"),
      ...(hasCli && { command: field("command") }),
      ...(hasModel && { model: field("model"), weeklyLimitPercent: numberOrNull(field("weeklyLimitPercent")) }),
    };
    return connector
      ? api.PATCH("/connectors/{id}", { ...at(connector.id), body: changedFields<typeof body>(connector, body) })
      : api.POST("/connectors", { body: { ...body, kind } });
  };
  return (
    <Dialog title={connector ? `Edit ${connector.name}` : "New CLI set-up"} onClose={onClose}>
      <Form draft={draft} submitLabel={connector ? "Save" : "Add"} submit={submit} onDone={onClose} onCancel={onClose}>
        <Field label="Name">
          <Input name="name" required autoFocus placeholder="Work account" defaultValue={connector?.name} />
        </Field>
        {!connector && (
          <Field
            label="Kind"
            hint="A further set-up of a CLI has its own command, model and variables, as for a second account."
          >
            <Select value={kind} onChange={({ target }) => setKind(target.value)}>
              {connectors.data?.filter(isBuiltIn).map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        {hasCli && (
          <Field label="Command" hint="The full path of the CLI. Leave it empty to look the CLI up on your PATH.">
            <Input name="command" spellCheck={false} className="font-mono text-sm" defaultValue={connector?.command} />
          </Field>
        )}
        {hasModel && (
          <Field label="Model" hint="For agents that name no model.">
            <Input name="model" spellCheck={false} placeholder="The CLI's default" defaultValue={connector?.model} />
          </Field>
        )}
        {hasModel && (
          <Field
            label="Weekly limit"
            unit="percent"
            hint="On a subscription, nothing starts once this much of the week's quota is used. The rest is yours."
          >
            <Input
              name="weeklyLimitPercent"
              {...limitInput}
              min={1}
              max={100}
              defaultValue={connector?.weeklyLimitPercent ?? ""}
            />
          </Field>
        )}
        <Field label="Notes">
          <TextArea name="notes" rows={2} defaultValue={connector?.notes} />
        </Field>
        {connector?.pausedUntil && (
          <Notice tone="info">Saving ends the wait for its rate limit, so its agents try again.</Notice>
        )}
      </Form>
    </Dialog>
  );
}
