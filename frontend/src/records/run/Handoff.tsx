import { useQuery } from "@tanstack/react-query";
import { handoffQuery } from "@/api/queries";
import { Markdown } from "@/text/Markdown";
import { Loaded } from "@/ui/Loaded";

/** For a run that has a handoffPath. */
export function Handoff({ runId }: { runId: string }) {
  return (
    <Loaded what="the handoff" query={useQuery(handoffQuery(runId))}>
      {({ markdown }) => <Markdown text={markdown} />}
    </Loaded>
  );
}
