import { useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import { limitInput } from "@/records/budget/BudgetFields";
import { CheckField } from "@/ui/CheckField";
import { Field, Input, Select } from "@/ui/Field";
import { useDraftChoice } from "@/ui/useDraftField";

/** A template, with the agents that it brings. */
export function TeamChoice() {
  const templates = useQuery({ queryKey: ["template"], queryFn: () => answer(api.GET("/templates")) }).data?.items;
  const [chosenId, choose] = useDraftChoice("template", "");
  const template = templates?.find(({ id }) => id === chosenId) ?? templates?.[0];
  return (
    <>
      <Field label="Team" hint={template?.description}>
        <Select name="template" required value={template?.id ?? ""} onChange={({ target }) => choose(target.value)}>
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
      <Field label="Monthly budget" unit="dollars" hint="Work stops when it is spent, until you raise it.">
        <Input name="budgetMonthlyUsd" {...limitInput} step="any" />
      </Field>
    </>
  );
}
