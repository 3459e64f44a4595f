import { RefreshCw, ShieldCheck } from "lucide-react";
import { useSandbox } from "@/records/sandbox/queries";
import { SandboxDefaults } from "@/records/sandbox/SandboxDefaults";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";

/** Whether this computer can start a sandbox, and if not what to install. */
export function SandboxCheck() {
  const query = useSandbox();
  return (
    <Loaded what="the sandbox" query={query}>
      {({ available, detail }) =>
        available ? (
          <>
            <p className="flex items-center gap-2">
              <ShieldCheck aria-hidden className="size-4 text-muted" />A sandbox starts on this computer.
            </p>
            <SandboxDefaults />
          </>
        ) : (
          <>
            <Notice tone="warn">
              {plain(detail)} Until then no sandboxed run starts, and new agents ask before each command.
            </Notice>
            <ActionButton icon={RefreshCw} className="w-fit" act={() => query.refetch()}>
              Check again
            </ActionButton>
          </>
        )
      }
    </Loaded>
  );
}
