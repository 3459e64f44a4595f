import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { join, split } from "shlex";
import { api, at } from "@/api/client";
import { fieldProblem } from "@/api/problem";
import type { Agent, Connector, Schemas } from "@/api/records";
import { useSandbox } from "@/records/sandbox/queries";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Command } from "@/ui/Command";
import { Field, Select, TextArea } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Status } from "@/ui/Status";
import { useDraftChoice } from "@/ui/useDraftField";
import {
  type Autonomy,
  autonomyChoices,
  autonomyHint,
  autonomyLabel,
  defaultAutonomy,
  runsOwnProgram,
  takesCommand,
} from "./autonomy";
import { useConnectors } from "./queries";

/** The connector to offer first: a CLI that is ready, else one that only needs signing in to, else any. */
export function likeliest(connectors: Connector[]) {
  const clis = connectors.filter((connector) => !takesCommand(connector));
  return (
    clis.find(({ status }) => status === "ready") ?? clis.find(({ status }) => status !== "not_installed") ?? clis[0]
  );
}

const commands: Record<string, { what: string; hint: string; example: string } | undefined> = {
  acp: {
    what: "Any Agent Client Protocol program",
    hint: "Include the argument that makes it speak ACP. It uses the sign-in that it has in your terminal.",
    example: "gemini --acp",
  },
  process: {
    what: "Your own program",
    hint: "It runs in the workspace, with the task on standard input.",
    example: "./agent.sh --verbose",
  },
};

interface Props {
  agent?: Agent;
  /** Set when choosing for a template's whole team. It needs a CLI, and cannot be read-only. */
  team?: boolean;
  /** The fields that go by the chosen connector. */
  children?(connector: Connector): ReactNode;
}

/** What an agent runs on and how, as part of a Form. */
export function ConnectorFields({ agent, team, children }: Props) {
  const [chosenId, setChosenId] = useDraftChoice("connectorId", agent?.connectorId);
  const sandboxQuery = useSandbox();
  return (
    <Loaded what="the agent CLIs" query={useConnectors()}>
      {(all) => {
        const connectors = team ? all.filter((connector) => !takesCommand(connector)) : all;
        const connector = connectors.find(({ id }) => id === chosenId) ?? likeliest(connectors);
        return (
          <>
            <ConnectorChoice connectors={connectors} value={connector?.id} onChange={setChosenId} />
            <CommandField connector={connector} agent={agent} />
            <Loaded what="the sandbox" query={sandboxQuery}>
              {(sandbox) => (
                <AutonomyField key={String(team)} connector={connector} agent={agent} team={team} sandbox={sandbox} />
              )}
            </Loaded>
            {connector && !runsOwnProgram(connector) && children?.(connector)}
          </>
        );
      }}
    </Loaded>
  );
}

export function readConnectorFields(field: (name: string) => string) {
  if (!field("connectorId"))
    throw new Error("Agentco is still looking for agent CLIs. Choose one once they are listed.");
  return {
    connectorId: field("connectorId"),
    command: parseCommand(field("command")),
    ...(field("autonomy") && { autonomy: field("autonomy") as Autonomy }),
  };
}

function parseCommand(line: string) {
  try {
    return split(line);
  } catch {
    throw fieldProblem(
      "command",
      "ends inside a quote or after a backslash. Close the quote, or remove the backslash.",
    );
  }
}

interface ChoiceProps {
  connectors: Connector[];
  value: string | undefined;
  onChange(id: string): void;
}

/** Every connector with its status, and the command that fixes one that is not ready. */
function ConnectorChoice({ connectors, value, onChange }: ChoiceProps) {
  const sandbox = useSandbox();
  const checkAll = () =>
    Promise.all([sandbox.refetch(), ...connectors.map(({ id }) => api.POST("/connectors/{id}/check", at(id)))]);
  return (
    <fieldset className="relative min-w-0">
      <legend className="mb-1 font-medium text-sm">Runs on</legend>
      <div className="divide-y rounded-md border border-edge">
        {connectors.map((connector) => (
          <div key={connector.id} className="flex flex-wrap items-center gap-x-3 px-2.5">
            <label className="flex h-9 flex-1 items-center gap-x-2 whitespace-nowrap max-sm:flex-wrap pointer-coarse:h-auto">
              <input
                type="radio"
                name="connectorId"
                value={connector.id}
                checked={connector.id === value}
                onChange={() => onChange(connector.id)}
                className="accent-action"
              />
              {connector.name}
              <span className="text-muted text-sm">{commands[connector.kind]?.what ?? connector.version}</span>
            </label>
            {!takesCommand(connector) && <Status status={connector.status} className="text-sm" />}
            {connector.detail && (connector.fixCommand || connector.id === value) && (
              <div className="wrap-anywhere w-full pb-2 pl-5 text-muted text-sm">
                {connector.advice && <p className="pb-1">{connector.advice}</p>}
                {connector.fixCommand ? <Command>{connector.fixCommand}</Command> : connector.detail}
              </div>
            )}
          </div>
        ))}
      </div>
      <ActionButton
        variant="quiet"
        icon={RefreshCw}
        className="absolute -top-7 right-0 text-sm pointer-coarse:-top-9.5"
        act={checkAll}
      >
        Check again
      </ActionButton>
    </fieldset>
  );
}

function CommandField({ connector, agent }: Props & { connector?: Connector }) {
  const command = connector && commands[connector.kind];
  if (!command) return null;
  return (
    <Field label="Command" hint={`Quote arguments as in a shell. ${command.hint}`}>
      <TextArea
        name="command"
        required
        rows={2}
        spellCheck={false}
        className="font-mono text-sm"
        placeholder={command.example}
        defaultValue={join(agent?.command ?? [])}
      />
    </Field>
  );
}

function AutonomyField({
  connector,
  agent,
  team,
  sandbox,
}: Props & { connector?: Connector; sandbox: Schemas["SandboxStatus"] }) {
  // Until the person chooses, the default follows the connector.
  const [chosen, setChosen] = useDraftChoice("autonomy", agent?.autonomy);
  const autonomy = chosen ?? defaultAutonomy(connector, sandbox.available);
  const lacksSandbox = !sandbox.available && autonomy === "sandboxed";
  const hint = [autonomyHint(autonomy, connector)];
  if (team && autonomy === "ask")
    hint.push("While you are away, a task that has to ask stands still until you answer.");
  if (!sandbox.available && autonomy === "ask" && !takesCommand(connector)) hint.push(plain(sandbox.detail));
  return (
    <>
      <Field label="Permissions" hint={hint.join(" ")}>
        <Select name="autonomy" value={autonomy} onChange={({ target }) => setChosen(target.value as Autonomy)}>
          {autonomyChoices(connector, autonomy)
            .filter((value) => !team || value !== "read_only")
            .map((value) => (
              <option key={value} value={value}>
                {autonomyLabel(value, connector)}
              </option>
            ))}
        </Select>
      </Field>
      {lacksSandbox && <Notice tone="warn">Its runs will not start. {plain(sandbox.detail)}</Notice>}
    </>
  );
}
