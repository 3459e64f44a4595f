// Selects of the current company's records. Their value is an id, or "" for none.
import { type ComponentProps, useState } from "react";
import { useAgents, useConnectors, useGoals, useProjects, useWorkspaces } from "@/records/lookups";
import { Select } from "./Field";
import { statusLabel } from "./Status";

interface Props extends Omit<ComponentProps<"select">, "value" | "defaultValue" | "onChange"> {
  /** The label of choosing nothing. */
  none: string;
  /** An id that is not offered. */
  except?: string | null;
  defaultValue?: string | null;
  value?: string | null;
  onChange?(id: string): void;
}

interface Choice {
  id: string;
  name: string;
  /** Listed only while it is the value. */
  retired?: boolean;
}

function Picker({ choices, none, except, defaultValue, value, onChange, ...props }: Props & { choices?: Choice[] }) {
  const [picked, setPicked] = useState(defaultValue);
  const id = (value === undefined ? picked : value) ?? "";
  return (
    <Select
      {...props}
      value={id}
      onChange={({ target }) => {
        setPicked(target.value);
        onChange?.(target.value);
      }}
    >
      <option value="">{none}</option>
      {/* A form that is sent before the list arrives keeps its value. */}
      {!choices && id && <option value={id}>Loading…</option>}
      {choices
        ?.filter((choice) => choice.id === id || (choice.id !== except && !choice.retired))
        .map((choice) => (
          <option key={choice.id} value={choice.id}>
            {choice.name}
          </option>
        ))}
    </Select>
  );
}

export function AgentPicker(props: Props) {
  const choices = useAgents().data?.map(({ id, name, status }) => ({
    id,
    name: status === "idle" || status === "running" ? name : `${name} (${statusLabel(status)})`,
    retired: status === "terminated",
  }));
  return <Picker {...props} choices={choices} />;
}

export const WorkspacePicker = (props: Props) => <Picker {...props} choices={useWorkspaces().data} />;
export const ProjectPicker = (props: Props) => <Picker {...props} choices={useProjects().data} />;

/** The agent CLIs, and not the connectors of the person's own programs. */
export function CliPicker(props: Props) {
  return (
    <Picker {...props} choices={useConnectors().data?.filter(({ kind }) => kind !== "process" && kind !== "acp")} />
  );
}

export function GoalPicker(props: Props) {
  return <Picker {...props} choices={useGoals().data?.map(({ id, title }) => ({ id, name: title }))} />;
}
