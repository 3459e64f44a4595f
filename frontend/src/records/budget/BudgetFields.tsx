import { formatTokens, formatUsd } from "@/text/format";
import { Field, Input } from "@/ui/Field";

/** An empty field is no limit, and 0 is a limit. */
export const numberOrNull = (text: string) => (text === "" ? null : Number(text));

export function readBudgetFields(field: (name: string) => string) {
  return { budgetUsd: numberOrNull(field("budgetUsd")), budgetTokens: numberOrNull(field("budgetTokens")) };
}

interface Limits {
  usd?: number | null;
  tokens?: number | null;
}

export const limitInput = { type: "number", min: 0, placeholder: "No limit" };

interface Props extends Limits {
  /** The limits are those of each month. */
  monthly?: boolean;
  hint: string;
}

/** A limit in dollars and one in tokens, as part of a Form. */
export function BudgetFields({ monthly, hint, usd, tokens }: Props) {
  const [label, field] = monthly ? ["Monthly budget", "budgetMonthly"] : ["Budget", "budget"];
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-1">
      <Field label={label} unit="dollars">
        <Input name="budgetUsd" data-field={`${field}Usd`} {...limitInput} step="any" defaultValue={usd ?? ""} />
      </Field>
      <Field label={label} unit="tokens">
        <Input name="budgetTokens" data-field={`${field}Tokens`} {...limitInput} defaultValue={tokens ?? ""} />
      </Field>
      <p className="col-span-2 text-muted text-sm">{hint}</p>
    </div>
  );
}

export function BudgetLimits({ usd, tokens }: Limits) {
  const set = [typeof usd === "number" && formatUsd(usd), typeof tokens === "number" && formatTokens(tokens)];
  return set.filter(Boolean).join(" or ") || <span className="text-muted">No limit</span>;
}
