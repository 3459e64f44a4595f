import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "@/api/records";
import type { App } from "./app";
import type { foundCompany } from "./company";

/** The lines that the real Claude Code printed in one of its recorded runs. */
export function recorded(name: string) {
  const file = new URL(`../../../connectors/catalog/testdata/claude_local/${name}.jsonl`, import.meta.url);
  return readFileSync(file, "utf8").trimEnd().split("\n");
}

const message = (type: string, block: object) => JSON.stringify({ type, message: { content: [block] } });

export const says = (text: string) => message("assistant", { type: "text", text });

export const calls = (id: string, command: string) =>
  message("assistant", { type: "tool_use", id, name: "Bash", input: { command } });

export const gets = (id: string, content: string, is_error = false) =>
  message("user", { type: "tool_result", tool_use_id: id, content, is_error });

/** Shell that prints lines as they are. */
export const print = (...lines: string[]) => `cat <<'LINES'\n${lines.join("\n")}\nLINES\n`;

/** Makes a shell script the app's Claude Code. */
export async function installClaude(app: App, script: string, loggedIn = true) {
  const command = join(app.folder("stand-in"), "claude");
  const answers = `case $1 in --version) echo 9.0.0; exit;; auth) echo '{"loggedIn":${loggedIn}}'; exit;; esac`;
  writeFileSync(command, `#!/bin/sh\n${answers}\n${script}\n`, { mode: 0o700 });
  await app.call("PATCH /connectors/claude_local", { command });
}

/** Hires an agent whose Claude Code is a shell script. */
export async function hireClaude(app: App, company: Awaited<ReturnType<typeof foundCompany>>, script: string) {
  await installClaude(app, script);
  return company.add<Agent>("agents", { name: "Claude", connectorId: "claude_local", autonomy: "ask" });
}

/** Shell that asks for permission to run a command, and prints Agentco's answer as the call's result. */
export function asks(id: string, command: string) {
  const request = { subtype: "can_use_tool", tool_name: "Bash", tool_use_id: id, input: { command } };
  return `${print(calls(id, command), JSON.stringify({ type: "control_request", request_id: id, request }))}
    until read -r line && case $line in *control_response*) ;; *) false ;; esac; do sleep 0.05; done
    echo "$line" >> answers
    case $line in *'"allow"'*) ${print(gets(id, "Ran"))} ;; *) ${print(gets(id, "Denied: not allowed", true))} ;; esac\n`;
}
