import { Maximize2, Minimize2 } from "lucide-react";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { useWorkspaces } from "@/records/workspace/queries";
import { Button } from "@/ui/Button";
import { Panes, tabClass } from "@/ui/Panes";
import { Changes } from "./changes/Changes";
import { Details } from "./details/Details";
import { Tries } from "./tries/Tries";

const panes = {
  changes: { label: "Changes", Content: Changes },
  tries: { label: "Compare tries", Content: Tries },
  details: { label: "Details", Content: Details },
};

type Pane = keyof typeof panes;

const inDetails = ["details", "overview", "runs", "operations", "sessions"];

const offeredFor = (task: Task) => Object.entries(panes).filter(([name]) => name !== "tries" || task.tryOf);

function paneNamed(tab: string, task: Task): Pane | undefined {
  if (tab === "changes" || (tab === "tries" && task.tryOf)) return tab;
  return inDetails.includes(tab) ? "details" : undefined;
}

/**
 * The pane that an address such as /tasks/ACME-1?tab=runs leads to. Any other part is in the
 * conversation. Beside that, a task shows its changes once work on it has begun in git.
 */
export function usePane(task: Task): Pane {
  const tab = useSearchParams()[0].get("tab") ?? "";
  const inGit = byId(useWorkspaces(), task.effectiveWorkspaceId)?.git;
  return paneNamed(tab, task) ?? (inGit && task.lastRunId ? "changes" : "details");
}

/** For a narrow screen: the conversation and the other panes, one at a time. */
export function TaskPanes({ task, stale, conversation }: { task: Task; stale: boolean; conversation: ReactNode }) {
  const [params, setParams] = useSearchParams();
  const others = offeredFor(task).map(([name, { label, Content }]) => ({
    name,
    label,
    content: <Content task={task} stale={stale} />,
  }));
  return (
    <Panes
      label="Parts of the task"
      panes={[{ name: "conversation", label: "Conversation", content: conversation }, ...others]}
      shown={paneNamed(params.get("tab") ?? "", task) ?? "conversation"}
      onShow={(tab) => setParams({ tab }, { replace: true })}
    />
  );
}

interface Props {
  task: Task;
  stale: boolean;
  pane: Pane;
  /** It has the conversation's room too. */
  wide: boolean;
  onWide(wide: boolean): void;
}

export function SidePane({ task, stale, pane, wide, onWide }: Props) {
  const [, setParams] = useSearchParams();
  const offered = offeredFor(task);
  const choose = (tab: string) => setParams({ tab }, { replace: true });
  const resize = wide ? "Show the conversation" : "Hide the conversation";
  return (
    <Tabs.Root value={pane} onValueChange={choose} className="flex min-w-0 flex-1 flex-col">
      <div className="flex shrink-0 items-center justify-between border-b px-2">
        <Tabs.List aria-label="Parts of the task" className="flex">
          {offered.map(([name, { label }]) => (
            <Tabs.Trigger key={name} value={name} className={tabClass}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {pane !== "tries" && (
          <Button
            variant="quiet"
            icon={wide ? Minimize2 : Maximize2}
            title={resize}
            aria-label={resize}
            onClick={() => onWide(!wide)}
          />
        )}
      </div>
      {offered.map(([name, { Content }]) => (
        <Tabs.Content
          key={name}
          value={name}
          className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
          // What is being edited here must not give way to the changes when a run begins.
          onFocus={() => name === "details" && !location.hash.includes("tab=") && choose(name)}
        >
          <Content task={task} stale={stale} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
