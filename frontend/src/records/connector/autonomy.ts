import type { Agent, Connector, Schemas } from "@/api/records";

export type Autonomy = Agent["autonomy"];

type Kind = Pick<Connector, "kind">;

const autonomies: Record<Autonomy, { label: string; hint: string }> = {
  read_only: { label: "Read only", hint: "It reads files and changes nothing." },
  ask: { label: "Ask first", hint: "It edits files freely, and runs no shell command unasked." },
  sandboxed: {
    label: "Sandboxed",
    hint: "It edits, runs commands and commits unasked, in a sandbox that keeps it to its folder and the allowed hosts.",
  },
  auto: { label: "Automatic", hint: "It edits files and runs commands unasked, with all the access that you have." },
};

export const runsOwnProgram = (connector?: Kind) => connector?.kind === "process";

/** Whether each agent of this connector names its own command. There is then no CLI to find or to sign in to. */
export const takesCommand = (connector?: Kind) => runsOwnProgram(connector) || connector?.kind === "acp";

/** A program of the person's own asks nothing, so it is either sandboxed or not. */
export const autonomyLabel = (autonomy: Autonomy, connector?: Kind) =>
  runsOwnProgram(connector) && autonomy !== "sandboxed" ? "No sandbox" : autonomies[autonomy].label;

/** Explains an autonomy. CLIs differ in what they ask about, so the connector's own note is used where it applies. */
export function autonomyHint(autonomy: Autonomy, connector?: Pick<Connector, "kind" | "askNote">) {
  if (runsOwnProgram(connector)) {
    return autonomy === "sandboxed"
      ? "It runs in a sandbox that keeps it to its folder and the allowed hosts."
      : "It runs as it is, with all the access that you have.";
  }
  const noteApplies = autonomy === "ask" || (autonomy === "read_only" && takesCommand(connector));
  return (noteApplies && connector?.askNote) || autonomies[autonomy].hint;
}

/** What the app gives a new agent for which none is chosen. */
export const defaultAutonomy = (connector: Kind | undefined, hasSandbox: boolean): Autonomy =>
  hasSandbox && !takesCommand(connector) ? "sandboxed" : "ask";

/** What a form lists. An own program has two choices, and `current` is always one of them. */
export function autonomyChoices(connector: Kind | undefined, current: Autonomy): Autonomy[] {
  if (runsOwnProgram(connector)) return [current === "sandboxed" ? "ask" : current, "sandboxed"];
  return ["read_only", "ask", "sandboxed", "auto"];
}

/** Whether to offer a stored agent the sandbox. A read-only agent would gain the right to write. */
export function gainsFromSandbox({ autonomy, status }: Pick<Agent, "autonomy" | "status">, connector?: Kind) {
  if (!connector || takesCommand(connector) || status === "terminated") return false;
  return autonomy === "ask" || autonomy === "auto";
}

/** Whether an agent's runs cannot start, because it needs a sandbox and this computer has none. */
export const lacksSandbox = ({ autonomy, status }: Agent, sandbox?: Schemas["SandboxStatus"]) =>
  sandbox?.available === false && autonomy === "sandboxed" && status !== "terminated";
