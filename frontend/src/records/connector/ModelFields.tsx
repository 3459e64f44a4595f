import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { answer, api, at } from "@/api/client";
import { Field, Input, Select } from "@/ui/Field";
import { useDraftChoice } from "@/ui/useDraftField";

interface Choice {
  model?: string;
  effort?: string;
}

interface Props {
  connectorId?: string;
  chosen?: Choice;
  /** What holds where nothing is chosen. */
  usual?: Choice;
  /** Begins the names of the controls, for a form that has them several times. */
  prefix?: string;
}

export const readModelFields = (field: (name: string) => string, prefix = "") => ({
  model: field(`${prefix}model`),
  effort: field(`${prefix}effort`),
});

/** A model and its effort, from the list of a connector's CLI, as part of a Form. A model that it lacks can be typed. */
export function ModelFields({ connectorId = "", chosen, usual, prefix = "" }: Props) {
  const listId = useId();
  // What is drafted for one connector means nothing to another.
  const [model, setModel] = useDraftChoice(`${prefix}model of ${connectorId}`, chosen?.model ?? "");
  const [effort, setEffort] = useDraftChoice(`${prefix}effort of ${connectorId}`, chosen?.effort ?? "");
  // Reading the list starts the CLI, so it waits until the person turns to these fields.
  const [wanted, setWanted] = useState(false);
  const query = useQuery({
    queryKey: ["connector", connectorId, "models"],
    queryFn: () => answer(api.GET("/connectors/{id}/models", at(connectorId))),
    enabled: wanted && connectorId !== "",
    retry: false,
  });
  const models = query.data?.items ?? [];
  const known = models.find(({ id }) => id === (model || usual?.model));
  const efforts = new Set([
    ...(known ? [known] : models).flatMap(({ efforts }) => efforts),
    chosen?.effort ?? "",
    effort,
  ]);
  return (
    <fieldset className="grid grid-cols-2 gap-3" onFocus={() => setWanted(true)} onPointerEnter={() => setWanted(true)}>
      <Field label="Model" hint={query.isLoading ? "Asking the CLI for its models…" : query.error?.message}>
        <Input
          name={`${prefix}model`}
          list={listId}
          spellCheck={false}
          placeholder={usual?.model || "The default"}
          value={model}
          onChange={({ target }) => setModel(target.value)}
        />
        <datalist id={listId}>
          {models.map(({ id, name }) => (
            <option key={id} value={id} label={name} />
          ))}
        </datalist>
      </Field>
      <Field label="Effort">
        <Select name={`${prefix}effort`} value={effort} onChange={({ target }) => setEffort(target.value)}>
          <option value="">{usual?.effort ? `The agent's: ${usual.effort}` : "The default"}</option>
          {[...efforts].filter(Boolean).map((level) => (
            <option key={level}>{level}</option>
          ))}
        </Select>
      </Field>
    </fieldset>
  );
}
