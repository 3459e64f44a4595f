import { useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { limitInput } from "@/records/budget/BudgetFields";
import { CheckField } from "@/ui/CheckField";
import { Field, Input, Select } from "@/ui/Field";

type Template = Schemas["Template"];

/** One agent, or a template with the agents that it brings. */
export function TeamChoice({ template, onChange }: { template?: Template; onChange(template?: Template): void }) {
  const templates = useQuery({ queryKey: ["template"], queryFn: () => answer(api.GET("/templates")) }).data?.items;
  return (
    <>
      <Field label="Team" hint={template?.description ?? "Or choose a ready team, which plans and delivers a goal."}>
        <Select
          name="template"
          value={template?.id ?? ""}
          onChange={({ target }) => onChange(templates?.find(({ id }) => id === target.value))}
        >
          <option value="">One agent</option>
          {templates?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      {template && (
        <ul aria-label="Its agents" className="divide-y rounded-md border text-sm">
          {template.agents.map(({ name, capabilities }) => (
            <li key={name} className="flex gap-2 px-2.5 py-1">
              <span className="w-20 shrink-0 font-medium">{name}</span>
              <span className="text-muted">{capabilities}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** How far a team goes without the person. */
export function TeamLimits() {
  return (
    <>
      <CheckField
        name="autoAccept"
        label="Merge work that passes its review"
        hint="Without this, each finished task waits for you, and so does what depends on it."
      />
      <Field label="Monthly budget, in dollars" hint="Work stops when it is spent, until you raise it.">
        <Input name="budgetMonthlyUsd" {...limitInput} step="any" />
      </Field>
    </>
  );
}
