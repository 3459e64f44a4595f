import type { NavEntry } from "@/screens/route";
import { Dialog } from "@/ui/Dialog";
import { modifierKey } from "@/ui/shortcut";
import { Keys } from "./rows";

const general = [
  { label: "Command palette", keys: [modifierKey, "k"] },
  { label: "Search this screen, or everything", keys: ["/"] },
  { label: "New task", keys: ["c"] },
  { label: "Next or previous in the inbox", keys: ["j", "k"] },
  { label: "Its main action", keys: ["a"] },
  { label: "Send a form", keys: [modifierKey, "Enter"] },
  { label: "Close a dialog", keys: ["Esc"] },
  { label: "This list", keys: ["?"] },
];

export function Shortcuts({ navigation, onClose }: { navigation: NavEntry[]; onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="grid grid-cols-2 gap-10">
        <List title="Anywhere" shortcuts={general} />
        <List
          title="Go to: G, then a letter"
          shortcuts={navigation.map(({ label, key }) => ({ label, keys: ["g", key] }))}
        />
      </div>
    </Dialog>
  );
}

function List({ title, shortcuts }: { title: string; shortcuts: typeof general }) {
  return (
    <section aria-label={title}>
      <h3 className="mb-1 font-medium text-muted text-sm">{title}</h3>
      <dl>
        {shortcuts.map(({ label, keys }) => (
          <div key={label} className="flex h-7 items-center justify-between">
            <dt>{label}</dt>
            <dd>
              <span className="sr-only">{keys.join(" ")}</span>
              <Keys keys={keys} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
