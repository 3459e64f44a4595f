import { type LucideIcon, Menu, SquarePen, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ComponentType, type MouseEvent, useState } from "react";
import { Link, useLocation } from "wouter";
import type { Company } from "@/api/records";
import { openNewTask } from "@/records/task/NewTask";
import { Button } from "@/ui/Button";
import { Sidebar } from "./Sidebar";
import { isOpen, navigation } from "./screens";

const entries = navigation.filter(({ path }, index) => index === 0 || path === "/inbox" || path === "/tasks");

const place =
  "flex h-13 min-w-0 flex-1 flex-col items-center justify-center gap-0.5 font-medium text-muted -outline-offset-2 aria-[current]:text-accent";

/** Takes the sidebar's place on a narrow screen. The rest of the sidebar is behind More. */
export function BottomBar({ companies }: { companies: Company[] }) {
  const [location] = useLocation();
  return (
    <nav aria-label="Main" className="flex shrink-0 border-t bg-panel pb-(--safe-bottom) in-data-keyboard:hidden">
      {entries.map((entry) => (
        <Link
          key={entry.path}
          href={entry.path}
          aria-current={isOpen(entry, location) ? "page" : undefined}
          className={place}
        >
          <Label icon={entry.icon} label={entry.label} Badge={entry.Badge} />
        </Link>
      ))}
      <button type="button" className={place} onClick={() => openNewTask()}>
        <Label icon={SquarePen} label="New task" />
      </button>
      {/* The key closes it when it has led to another screen. */}
      <Drawer key={location} companies={companies} />
    </nav>
  );
}

function Label({ icon: Icon, label, Badge }: { icon: LucideIcon; label: string; Badge?: ComponentType }) {
  return (
    <span className="relative flex flex-col items-center gap-0.5 text-[0.6875rem] leading-3.5">
      <Icon aria-hidden className="size-5.5" strokeWidth={1.75} />
      {label}
      {Badge && (
        <span className="absolute -top-1 left-1/2 ml-1 flex">
          <Badge />
        </span>
      )}
    </span>
  );
}

function Drawer({ companies }: { companies: Company[] }) {
  const [open, setOpen] = useState(false);
  // A link, Search, New task and a choice from a menu are all done with the drawer.
  const closeOnChoice = ({ target }: MouseEvent) => {
    if (target instanceof Element && target.closest("a, [aria-keyshortcuts], [role^=menuitem]")) setOpen(false);
  };
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger className={place}>
        <Label icon={Menu} label="More" />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="in-view z-40 flex justify-end bg-scrim">
          <Dialog.Content
            aria-describedby={undefined}
            onClick={closeOnChoice}
            className="relative flex w-76 max-w-[80%] border-l bg-panel pt-(--safe-top) pr-(--safe-right) pb-(--safe-bottom) shadow-2xl outline-none [&>nav]:w-full [&>nav]:border-0"
          >
            <Dialog.Title className="sr-only">More</Dialog.Title>
            <Sidebar companies={companies} />
            <Dialog.Close asChild>
              <Button
                icon={X}
                aria-label="Close"
                className="absolute top-[calc(var(--safe-top)+0.5rem)] -left-13 rounded-full!"
              />
            </Dialog.Close>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
