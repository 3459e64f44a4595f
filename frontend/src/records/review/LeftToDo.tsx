import type { Schemas } from "@/api/records";
import { TextWithLinks } from "@/text/WebLink";
import { Notice } from "@/ui/Notice";

/** What the person must do or know about a pull request, if anything. */
export function LeftToDo({ pullRequest: { leftToDo, problem } }: { pullRequest: Schemas["PullRequest"] }) {
  const text = [leftToDo, problem].filter(Boolean).join("\n");
  return (
    text && (
      <Notice tone="warn">
        <TextWithLinks text={text} />
      </Notice>
    )
  );
}
