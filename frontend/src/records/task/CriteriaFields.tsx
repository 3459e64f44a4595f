import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import type { Schemas } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { Button } from "@/ui/Button";
import { Overtaken } from "@/ui/DraftNotices";
import { Field, TextArea } from "@/ui/Field";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { useDraftText } from "@/ui/useDraftField";

type Standard = Pick<Schemas["TaskFields"], "criteria" | "reviewerAgentId">;

interface Row {
  id: number;
  kind: "text" | "command";
  value: string;
}

const kinds = {
  text: { name: "Sentence", example: "An empty file gives a clear error" },
  command: { name: "Command", example: "npm test" },
};

export function readCriteriaFields(field: (name: string) => string): Standard {
  return { criteria: JSON.parse(field("criteria")), reviewerAgentId: field("reviewerAgentId") || null };
}

/** What a task's work must meet, and who judges it. A row that is left empty is dropped. */
export function CriteriaFields({ task }: { task: Standard }) {
  const maySetUp = useMaySetUp();
  const saved = (task.criteria ?? []).map(
    ({ text, command }, id): Row => ({ id, kind: command ? "command" : "text", value: command ?? text ?? "" }),
  );
  const [rows, setRows, overtaken] = useDraftText("criteria", saved);
  const [addedId, setAddedId] = useState<number>();
  const addButton = useRef<HTMLButtonElement>(null);
  const add = (kind: Row["kind"]) => {
    const id = (rows.at(-1)?.id ?? 0) + 1;
    setAddedId(id);
    setRows([...rows, { id, kind, value: "" }]);
  };
  const remove = (row: Row) => {
    setRows(rows.filter((other) => other !== row));
    addButton.current?.focus();
  };
  const filled = rows.filter(({ value }) => value.trim());
  const criteria = filled.map(({ kind, value }) => ({ [kind]: value.trim() }));
  return (
    <>
      <fieldset className="flex min-w-0 flex-col gap-1.5">
        <legend className="mb-1 font-medium text-sm">Criteria</legend>
        <input type="hidden" name="criteria" value={JSON.stringify(criteria)} />
        {rows.map((row, index) => (
          <div key={row.id} className="flex items-start gap-2">
            <span className="w-16 shrink-0 py-2 pointer-coarse:w-18 pointer-coarse:py-3 text-muted text-sm">
              {kinds[row.kind].name}
            </span>
            <Field label={`${kinds[row.kind].name} ${index + 1}`} labelHidden className="flex-1">
              <TextArea
                data-field={`criteria[${filled.indexOf(row)}]`}
                autoFocus={row.id === addedId}
                rows={Math.min(6, Math.max(row.value.split("\n").length, Math.ceil(row.value.length / 56)))}
                spellCheck={row.kind === "text"}
                readOnly={row.kind === "command" && !maySetUp}
                placeholder={kinds[row.kind].example}
                className={row.kind === "command" ? "resize-none font-mono" : "resize-none"}
                value={row.value}
                onChange={({ target: { value } }) =>
                  setRows(rows.map((other) => (other === row ? { ...row, value } : other)))
                }
              />
            </Field>
            <Button
              variant="quiet"
              icon={X}
              className="mt-0.5"
              aria-label={`Remove criterion ${index + 1}`}
              disabled={row.kind === "command" && !maySetUp}
              onClick={() => remove(row)}
            />
          </div>
        ))}
        <div className="flex flex-wrap gap-2">
          <Button ref={addButton} icon={Plus} onClick={() => add("text")}>
            Add a sentence
          </Button>
          <SetUpOnly>
            <Button icon={Plus} onClick={() => add("command")}>
              Add a command
            </Button>
          </SetUpOnly>
        </div>
        {overtaken && <Overtaken saved={saved.map(({ value }) => value).join("\n")} />}
      </fieldset>
      <Field label="Reviewer" hint="It judges the sentences, or else the whole task. A command must exit 0.">
        <AgentPicker name="reviewerAgentId" none="No reviewer" defaultValue={task.reviewerAgentId} />
      </Field>
    </>
  );
}
