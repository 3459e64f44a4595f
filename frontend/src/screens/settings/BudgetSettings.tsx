import { limitInput } from "@/records/budget/BudgetFields";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useCompanyEdits } from "./useEdits";

export function BudgetSettings() {
  const { control, save } = useCompanyEdits();
  return (
    <Form submitLabel="Save" submit={save}>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Dollars a month">
          <Input {...limitInput} step="any" {...control("budgetMonthlyUsd")} />
        </Field>
        <Field label="Tokens a month">
          <Input {...limitInput} {...control("budgetMonthlyTokens")} />
        </Field>
      </div>
    </Form>
  );
}
