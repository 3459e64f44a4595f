import type { Agent, Connector } from "@/api/records";

export const autonomies = {
  read_only: { label: "Read only", hint: "It reads files and changes nothing." },
  ask: { label: "Ask first", hint: "It edits files freely, and runs no shell command unasked." },
  auto: { label: "Automatic", hint: "It edits files and runs commands unasked." },
};

/** Explains an autonomy. CLIs differ in what they ask about, so the connector's own note is used where it applies. */
export const autonomyHint = (autonomy: Agent["autonomy"], connector?: Connector) =>
  ((autonomy === "ask" || (autonomy === "read_only" && takesCommand(connector))) && connector?.askNote) ||
  autonomies[autonomy].hint;

export const runsOwnProgram = (connector?: Connector) => connector?.kind === "process";

/** Whether each agent of this connector names its own command. There is then no CLI to find or to sign in to. */
export const takesCommand = (connector?: Connector) => runsOwnProgram(connector) || connector?.kind === "acp";
