import { changedFields } from "@/api/changedFields";
import type { Schemas } from "@/api/records";

/** The lists of a workspace's sandbox. A control has the API's name for its field. */
export const sandboxLists = [
  {
    key: "hosts",
    name: "sandbox.hosts",
    label: "Allowed hosts",
    fact: "Reaches",
    example: "api.example.com, *.example.com or localhost:5432",
  },
  { key: "read", name: "sandbox.read", label: "Readable paths", fact: "Reads", example: "~/datasets" },
  { key: "write", name: "sandbox.write", label: "Writable paths", fact: "Writes", example: "~/exports" },
] as const;

/** The entries of a text that has one a line. */
const entriesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Only the lists that were edited, so that saving a path keeps a host that was allowed in the inbox meanwhile. */
export function readSandboxFields(field: (name: string) => string, stored?: Schemas["Sandbox"]) {
  const before = Object.fromEntries(sandboxLists.map(({ key }) => [key, stored?.[key] ?? []]));
  const edited = Object.fromEntries(sandboxLists.map(({ key, name }) => [key, entriesOf(field(name))]));
  const sandbox: Schemas["Sandbox"] = changedFields(before, edited);
  return Object.keys(sandbox).length > 0 ? { sandbox } : {};
}
