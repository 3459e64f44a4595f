import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState } from "react";
import type { Company } from "@/api/records";
import type { NavEntry } from "@/screens/route";
import { Matches } from "./Matches";
import { Group, Row } from "./rows";
import { useEntries } from "./useEntries";

/** The longest text that the API searches for. */
const longestSearch = 500;

interface Props {
  navigation: NavEntry[];
  companies: Company[];
  onClose(): void;
}

/** Goes to anything, and searches everything. It is open while it is rendered. */
export function Palette({ navigation, companies, onClose }: Props) {
  const [opener] = useState(document.activeElement);
  const [text, setText] = useState("");
  const search = text.trim();
  const groups = useEntries(navigation, companies, search);
  const rows = groups.map(({ heading, entries }) => (
    <Group key={heading} heading={heading}>
      {entries.map(({ id, label, icon: Icon, keys, run }) => (
        <Row key={id} value={id} keys={keys} onClose={onClose} run={run}>
          <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
          <span className="flex-1 truncate">{label}</span>
        </Row>
      ))}
    </Group>
  ));
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="in-view z-40 bg-scrim px-4 max-md:px-2">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={() => {
              // A command may have opened a dialog, which then keeps the focus.
              if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
            }}
            className="mx-auto mt-[calc(var(--safe-top)+0.5rem)] max-w-2xl md:mt-[12vh] overflow-hidden rounded-xl border bg-raised shadow-2xl outline-none"
          >
            <Dialog.Title className="sr-only">Command palette</Dialog.Title>
            <Command label="Search or run a command" shouldFilter={false} vimBindings={false} loop>
              <div className="flex items-center gap-2 border-b px-4">
                <Search aria-hidden className="size-4 text-muted" />
                <Command.Input
                  autoFocus
                  value={text}
                  onValueChange={setText}
                  maxLength={longestSearch}
                  placeholder="Go to, or search tasks, documents, messages and more…"
                  className="h-11 min-w-0 flex-1 text-lg outline-none"
                />
              </div>
              <Command.List className="max-h-[min(26rem,65vh,var(--view-height,100vh)-7rem)] scroll-py-8 overflow-y-auto p-1.5">
                {search ? (
                  <Matches search={search} onClose={onClose}>
                    {rows}
                  </Matches>
                ) : (
                  rows
                )}
              </Command.List>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
