import { useQuery } from "@tanstack/react-query";
import { quote } from "shlex";
import { toast } from "sonner";
import { answer, api } from "@/api/client";
import { formatInstant, formatSize } from "@/text/format";
import { ActionButton } from "@/ui/Action";
import { Command } from "@/ui/Command";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";

const kinds = { manual: "By hand", daily: "Daily", upgrade: "Before an upgrade", replaced: "Replaced by a restore" };

export function Backups() {
  // A backup is a file, of which no event tells.
  const query = useQuery({ queryKey: ["backup"], queryFn: () => answer(api.GET("/backups")), staleTime: 0 });
  const backUp = async () => {
    await answer(api.POST("/backups"));
    await query.refetch();
    toast("Backed up and verified");
  };
  return (
    <>
      <Loaded what="the backups" query={query}>
        {({ items }) => (
          <ul className="max-h-56 divide-y overflow-y-auto rounded-md border">
            {items.length === 0 && <li className="px-3 py-2 text-muted">There is no backup yet.</li>}
            {items.map((backup) => (
              <li key={backup.path} className="flex min-h-9 items-center gap-3 pr-1 pl-3">
                <span className="flex-1">{kinds[backup.kind]}</span>
                <span className="text-muted tabular-nums">{formatSize(backup.size)}</span>
                <RelativeTime at={backup.createdAt} className="w-16 text-right text-muted text-sm" />
                <DialogButton variant="quiet" dialog={(close) => <Restore backup={backup} onClose={close} />}>
                  Restore…
                </DialogButton>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <ActionButton className="self-end" act={backUp}>
        Back up now
      </ActionButton>
    </>
  );
}

/** A restore replaces the database under the app, so only the command can do it. */
function Restore({ backup, onClose }: { backup: { path: string; createdAt: string }; onClose(): void }) {
  // A backslash is an escape to a POSIX shell, and a separator on Windows.
  const path = backup.path.startsWith("/") ? quote(backup.path) : `"${backup.path}"`;
  return (
    <Dialog title={`Go back to ${formatInstant(backup.createdAt)}`} onClose={onClose}>
      <p className="mb-3">
        Run this in a terminal. It keeps the present records as a backup, and starts Agentco again with every company
        paused, so that you can look first. Your folders and secrets stay as they are.
      </p>
      <Command>{`agentco restore ${path}`}</Command>
    </Dialog>
  );
}
