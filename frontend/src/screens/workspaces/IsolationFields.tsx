import type { Workspace } from "@/api/records";
import { Field, Input, Select, TextArea } from "@/ui/Field";
import { useDraftChoice } from "@/ui/useDraftField";

export const isolations = {
  shared: {
    label: "Shared folder",
    hint: "One run at a time works in the folder itself.",
    setup: "Runs once in the folder, and in each review's copy of it.",
    check: "Must pass in the folder before a task is done.",
    copies: "A review's copy of the folder gets them.",
  },
  worktree: {
    label: "A working copy for each task",
    hint: "Tasks run side by side, each on its own branch, and you merge what you accept. This takes git.",
    setup: "Runs once in each new working copy, a review's too.",
    check: "Must pass on the merged result of a task's branch.",
    copies: "Each working copy gets them, and never commits them.",
  },
};

export const mergeMethods = {
  squash: "One commit for each task",
  merge: "A merge of the task's commits",
  rebase: "The task's commits, in a line",
};

const code = { spellCheck: false, className: "font-mono text-sm" };

const linesOf = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function readIsolationFields(field: (name: string) => string) {
  return {
    isolation: field("isolation") as Workspace["isolation"],
    baseBranch: field("baseBranch"),
    mergeMethod: field("mergeMethod") as Workspace["mergeMethod"],
    setupCommand: field("setupCommand"),
    checkCommand: field("checkCommand"),
    previewCommand: field("previewCommand"),
    setupInputs: linesOf(field("setupInputs")),
    copyFiles: linesOf(field("copyFiles")),
  };
}

/** How tasks share a workspace, and what its worktrees need, as part of a Form. */
export function IsolationFields({ workspace, pushes }: { workspace?: Workspace; pushes: boolean }) {
  const [chosen, setIsolation] = useDraftChoice("isolation", workspace?.isolation ?? "shared");
  const isolation = pushes ? "worktree" : chosen;
  // A command from the API can have several lines, which an input would join.
  const command = (name: "setupCommand" | "checkCommand" | "previewCommand", placeholder: string) =>
    workspace?.[name].includes("\n") ? (
      <TextArea name={name} rows={3} defaultValue={workspace[name]} {...code} />
    ) : (
      <Input name={name} placeholder={placeholder} defaultValue={workspace?.[name]} {...code} />
    );
  return (
    <>
      <Field
        label="Where tasks work"
        hint={pushes ? "Pull requests need a branch for each task." : isolations[isolation].hint}
      >
        <Select
          name="isolation"
          value={isolation}
          onChange={({ target }) => setIsolation(target.value as Workspace["isolation"])}
        >
          {Object.entries(isolations).map(([value, { label }]) => (
            <option key={value} value={value} disabled={pushes && value === "shared"}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <div className="grid grid-cols-2 gap-3" hidden={isolation === "shared" && !workspace?.baseBranch}>
        <Field label="Base branch" hint="Tasks start from it, and are merged into it.">
          <Input
            name="baseBranch"
            placeholder="The one that is checked out"
            spellCheck={false}
            defaultValue={workspace?.baseBranch}
          />
        </Field>
        <Field label="History" hint="What an accepted task becomes on that branch.">
          <Select name="mergeMethod" defaultValue={workspace?.mergeMethod}>
            {Object.entries(mergeMethods).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Set-up command" hint={isolations[isolation].setup}>
          {command("setupCommand", "Such as npm ci")}
        </Field>
        <Field label="Check command" hint={isolations[isolation].check}>
          {command("checkCommand", "Such as npm test")}
        </Field>
      </div>
      <div hidden={isolation === "shared"}>
        <Field
          label="Set-up inputs"
          hint="The files on which the set-up depends, one a line. While they are unchanged, later tasks skip it."
        >
          <TextArea
            name="setupInputs"
            rows={2}
            placeholder="Such as package-lock.json"
            defaultValue={workspace?.setupInputs.join("\n")}
            {...code}
          />
        </Field>
      </div>
      <Field label="Preview command" hint="Serves a task's work on the port in AGENTCO_PORT, so that you can try it.">
        {command("previewCommand", "Such as npm run dev -- --port $AGENTCO_PORT")}
      </Field>
      <Field label="Files to copy" hint={`Untracked files or patterns, one a line. ${isolations[isolation].copies}`}>
        <TextArea
          name="copyFiles"
          rows={2}
          placeholder="Such as .env"
          defaultValue={workspace?.copyFiles.join("\n")}
          {...code}
        />
      </Field>
    </>
  );
}
