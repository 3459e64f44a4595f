import { Laptop } from "lucide-react";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";

/** What a paired phone gets in place of a screen of the set-up. */
export function NeedsComputer({ title }: { title: string }) {
  return (
    <Screen title={title}>
      <Empty icon={Laptop} title="This needs your computer">
        A paired phone does the day's work. It cannot see or change how Agentco is set up.
      </Empty>
    </Screen>
  );
}
