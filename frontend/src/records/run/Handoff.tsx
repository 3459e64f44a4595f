import { useQuery } from "@tanstack/react-query";
import { handoffQuery } from "@/api/queries";
import { Markdown } from "@/text/Markdown";
import { Loaded } from "@/ui/Loaded";

/**
 * The file is written for agents. Here its section has a heading already, a session is called a conversation,
 * and the code of why its run ended is left out, since the words for that follow.
 */
const forPeople = (markdown: string) =>
  markdown
    .replace(/^# .*/, "")
    .replace(/^Session stats:/m, "Its conversation:")
    .replace(/( ended as \w+) \(`\w+`\)/, "$1");

/** For a run that has a handoffPath. */
export function Handoff({ runId }: { runId: string }) {
  return (
    <Loaded what="the progress notes" query={useQuery(handoffQuery(runId))}>
      {({ markdown }) => <Markdown text={forPeople(markdown)} />}
    </Loaded>
  );
}
