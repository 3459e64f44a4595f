import { api, at } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import { useCompany } from "@/app/company";
import { CheckField } from "@/ui/CheckField";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useEdits } from "./useEdits";

export function ReviewSettings() {
  const { id, autoAccept, autoSendBack, maxRounds } = useCompany();
  const { edits, control, tick, saving } = useEdits({ autoAccept, autoSendBack, maxRounds }, companiesQuery.queryKey);
  return (
    <Form submitLabel="Save" submit={() => saving(api.PATCH("/companies/{id}", { ...at(id), body: edits }))}>
      <CheckField
        label="Accept work that passes its review"
        hint="Its branch is then merged without asking you."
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
