import { CheckField } from "@/ui/CheckField";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useCompanyEdits } from "./useEdits";

export function ReviewSettings() {
  const { control, tick, save } = useCompanyEdits();
  return (
    <Form submitLabel="Save" submit={save}>
      <CheckField
        label="Accept work that passes its review"
        hint="Its branch is then merged, or pushed for a pull request, without asking you."
        {...tick("autoAccept")}
      />
      <CheckField
        label="Send back work that fails its review"
        hint="Its agent gets the failed verdicts, and tries again."
        {...tick("autoSendBack")}
      />
      <Field
        label="Most rounds"
        hint="How often in a row a task goes back unasked, after a failed review or merge. Then it waits for you."
      >
        <Input type="number" required min={0} className="max-w-24" {...control("maxRounds")} />
      </Field>
    </Form>
  );
}
