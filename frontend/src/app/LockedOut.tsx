import { KeyRound } from "lucide-react";
import { Command } from "@/ui/Command";
import { Empty } from "@/ui/States";

const causes = {
  no_token: "This browser has not been let in yet.",
  link_refused: "That link has been used already, or has expired.",
  token_refused: "This browser's access has ended.",
};

export function LockedOut({ reason }: { reason: keyof typeof causes }) {
  return (
    <main className="flex flex-1">
      <Empty icon={KeyRound} title="Open Agentco with a link" action={<Command>agentco open</Command>}>
        {causes[reason]} Run this in a terminal to get a link that works once.
      </Empty>
    </main>
  );
}
