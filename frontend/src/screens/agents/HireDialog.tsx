import { useState } from "react";
import { toast } from "sonner";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useTeam } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { CollisionField, ConnectorField } from "@/records/package/ImportFields";
import { type Import, importPackage, outcomeOf } from "@/records/package/importPackage";
import { useSandbox } from "@/records/sandbox/queries";
import { useWorkspaces } from "@/records/workspace/queries";
import { counted } from "@/text/format";
import { plain } from "@/text/plain";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";

interface Found {
  source: string;
  definitions: Schemas["Definition"][];
}

async function find(source: string): Promise<Found> {
  const { items } = await answer(api.GET("/definitions", { params: { query: { source } } }));
  if (items.length > 0) return { source, definitions: items };
  throw new Error("No agent is defined there. A definition is a markdown file that starts with front matter.");
}

/** Hires agents that a repository defines in .claude/agents. */
export function HireDialog({ onClose }: { onClose(): void }) {
  const workspaces = useWorkspaces();
  const [found, setFound] = useState<Found>();
  return (
    <Dialog title="Hire from a repository" onClose={onClose}>
      {found ? (
        <Candidates {...found} onClose={onClose} />
      ) : (
        <Loaded what="the workspaces" query={workspaces}>
          {(all) => (
            <Form
              submitLabel="Find agents"
              busyLabel="Reading the repository…"
              submit={(field) => find(field("source"))}
              onDone={setFound}
              onCancel={onClose}
            >
              <FolderField
                name="source"
                label="Repository"
                placeholder="The full path of a folder, or a git URL"
                defaultValue={(all.find(({ isPrimary }) => isPrimary) ?? all[0])?.localPath}
                hint="Its agents are the markdown files in .claude/agents."
              />
            </Form>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function Candidates({ source, definitions, onClose }: Found & { onClose(): void }) {
  const company = useCompany();
  const sandbox = useSandbox().data;
  const names = useTeam()?.map(({ name }) => name.toLowerCase());
  const isHired = (name: string) => names?.includes(name.toLowerCase());
  const [only, setOnly] = useState(() =>
    definitions.filter(({ name, problem }) => !problem && !isHired(name)).map(({ file }) => file),
  );
  const [onCollision, setOnCollision] = useState<Import["onCollision"]>();
  const submit = async (field: (name: string) => string) => {
    if (only.length === 0) throw new Error("Tick the agents to hire.");
    const placement = { companyId: company.id, connectorId: field("connectorId"), reportsTo: field("reportsTo") };
    const result = await importPackage({ source, definitions: true, only, onCollision, ...placement });
    // The list showed the warnings for a new agent on Claude Code. Another CLI or a replaced agent can add more.
    const shown = definitions.flatMap(({ notes }) => notes);
    const news = result.warnings.filter((warning) => !shown.includes(warning));
    toast(outcomeOf(result), news.length > 0 ? { description: plain(news.join(" ")), duration: 30_000 } : undefined);
  };
  return (
    <Form
      submitLabel={`Hire ${counted(only.length, "agent")}`}
      busyLabel="Hiring…"
      submit={submit}
      onDone={onClose}
      onCancel={onClose}
    >
      <ul aria-label="Definitions" className="wrap-anywhere divide-y rounded-md border">
        {definitions.map(({ file, name, description, model, readOnly, problem, notes }) => (
          <li
            key={file}
            className="grid grid-cols-[1fr_fit-content(33%)] items-start gap-x-3 px-3 py-2 [&_p]:line-clamp-3"
          >
            <CheckField
              label={plain(name)}
              hint={plain(problem ?? description)}
              disabled={problem !== undefined}
              checked={only.includes(file)}
              onChange={({ target }) =>
                setOnly(target.checked ? [...only, file] : only.filter((other) => other !== file))
              }
            />
            <span className="text-right text-muted text-sm">
              {[isHired(name) && "hired", readOnly && "read-only", model].filter(Boolean).join(" · ")}
            </span>
            {notes.length > 0 && only.includes(file) && (
              <div className="col-span-2 mt-1 whitespace-pre-line text-sm text-warn">{notes.map(plain).join("\n")}</div>
            )}
          </li>
        ))}
      </ul>
      <div className="grid grid-cols-2 gap-3">
        <ConnectorField label="Runs on" />
        <Field label="Reports to">
          <AgentPicker name="reportsTo" none="You" />
        </Field>
        {definitions.some(({ file, name }) => only.includes(file) && isHired(name)) && (
          <CollisionField value={onCollision} onChange={setOnCollision} />
        )}
      </div>
      {sandbox && (
        <p className="text-muted text-sm">
          {sandbox.available
            ? "New agents that change files are sandboxed: they work unasked, kept to their folder and the allowed hosts."
            : `New agents that change files ask before they run a command. ${plain(sandbox.detail)}`}
        </p>
      )}
    </Form>
  );
}
