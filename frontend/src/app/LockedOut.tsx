import { KeyRound } from "lucide-react";
import { lazy, Suspense } from "react";
import { isRemote, type Lockout } from "@/api/access";
import { Command } from "@/ui/Command";
import { Empty, Loading } from "@/ui/States";

const EnterCode = lazy(() => import("./EnterCode"));

const causes = {
  no_token: "This browser has not been let in yet.",
  link_refused: "That link has been used already, or has expired.",
  token_refused: "This browser's access has ended.",
  unreachable: "Agentco did not answer.",
};

export function LockedOut({ lockout: { reason, code } }: { lockout: Lockout }) {
  return (
    <main className="flex flex-1 overflow-y-auto">
      {isRemote ? (
        <Suspense fallback={<Loading />}>
          <EnterCode cause={reason === "no_token" ? "" : causes[reason]} scanned={code} />
        </Suspense>
      ) : (
        <Empty icon={KeyRound} title="Open Agentco with a link" action={<Command>agentco open</Command>}>
          {causes[reason]} Run this in a terminal to get a link that works once.
        </Empty>
      )}
    </main>
  );
}
