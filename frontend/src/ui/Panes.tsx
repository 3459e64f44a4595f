import { Tabs } from "radix-ui";
import { type ReactNode, useState } from "react";

export const tabClass =
  "h-9 whitespace-nowrap border-transparent border-b-2 px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink pointer-coarse:outline-none";

interface Props {
  label: string;
  panes: { name: string; label: string; content: ReactNode }[];
  shown: string;
  onShow(name: string): void;
}

/** Panes that a wide page has side by side, as tabs. One that is not shown keeps its place and what was typed in it. */
export function Panes({ label, panes, shown, onShow }: Props) {
  const [opened, setOpened] = useState([shown]);
  if (!opened.includes(shown)) setOpened([...opened, shown]);
  return (
    <Tabs.Root value={shown} onValueChange={onShow} className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Tabs.List aria-label={label} className="flex shrink-0 overflow-x-auto border-b px-2 *:flex-1">
        {panes.map(({ name, label }) => (
          <Tabs.Trigger key={name} value={name} className={tabClass}>
            {label}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <div className="relative min-h-0 flex-1">
        {panes.map(({ name, content }) => (
          <Tabs.Content
            key={name}
            value={name}
            forceMount
            inert={name !== shown}
            className="absolute inset-0 flex flex-col overflow-y-auto -outline-offset-2 data-[state=inactive]:invisible"
          >
            {opened.includes(name) && content}
          </Tabs.Content>
        ))}
      </div>
    </Tabs.Root>
  );
}
