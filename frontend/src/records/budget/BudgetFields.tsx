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

/** A limit in dollars and one in tokens, as part of a Form. */
export function BudgetFields({ label = "Budget", hint, usd, tokens }: Limits & { label?: string; hint: string }) {
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-1">
      <Field label={`${label}, in dollars`}>
        <Input name="budgetUsd" {...limitInput} step="any" defaultValue={usd ?? ""} />
      </Field>
      <Field label={`${label}, in tokens`}>
        <Input name="budgetTokens" {...limitInput} defaultValue={tokens ?? ""} />
      </Field>
      <p className="col-span-2 text-muted text-sm">{hint}</p>
    </div>
  );
}

export function BudgetLimits({ usd, tokens }: Limits) {
  const set = [typeof usd === "number" && formatUsd(usd), typeof tokens === "number" && formatTokens(tokens)];
  return set.filter(Boolean).join(" or ") || <span className="text-muted">No limit</span>;
}
