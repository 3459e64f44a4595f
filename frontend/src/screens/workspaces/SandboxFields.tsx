import type { Workspace } from "@/api/records";
import { SandboxDefaults } from "@/records/sandbox/SandboxDefaults";
import { Field, TextArea } from "@/ui/Field";
import { sandboxLists } from "./sandboxLists";

/** What a workspace's sandbox allows beyond the defaults, as part of a Form. */
export function SandboxFields({ workspace }: { workspace?: Workspace }) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2 border-t pt-1">
      <legend className="pr-2 font-medium">Sandbox</legend>
      <p className="text-muted text-sm">
        What sandboxed runs may also use here, one entry a line. An agent can send what it reads to an allowed host.
      </p>
      <div className="grid grid-cols-2 gap-3 *:first:col-span-2">
        {sandboxLists.map(({ key, name, label, example }) => (
          <Field key={key} label={label}>
            <TextArea
              name={name}
              rows={Math.min(8, Math.max(2, (workspace?.sandbox[key]?.length ?? 0) + 1))}
              spellCheck={false}
              className="font-mono text-sm"
              placeholder={`Such as ${example}`}
              defaultValue={workspace?.sandbox[key]?.join("\n")}
            />
          </Field>
        ))}
      </div>
      <SandboxDefaults />
    </fieldset>
  );
}
