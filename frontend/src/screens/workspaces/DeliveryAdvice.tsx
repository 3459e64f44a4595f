import type { ReactNode } from "react";
import type { Schemas, Workspace } from "@/api/records";
import { plain } from "@/text/plain";
import { Notice } from "@/ui/Notice";

interface Props {
  remote?: Schemas["Remote"];
  delivery: Workspace["delivery"];
  /** The button that takes the suggestion. */
  children: ReactNode;
}

/** Suggests pull requests for a repository on GitHub, and says if gh is missing. */
export function DeliveryAdvice({ remote, delivery, children }: Props) {
  if (!remote) return null;
  const suggests = delivery === "merge" && remote.repository !== "";
  const lacksGh = !remote.gh && (suggests || delivery === "pull_request");
  if (!suggests && !lacksGh) return null;
  return (
    <div>
      <Notice tone={suggests ? "info" : "warn"}>
        <div className="flex flex-col items-start gap-1.5 p-px">
          {suggests && (
            <p>
              This repository is on GitHub, as {plain(remote.repository)}. Accepting a task can open a pull request
              there, instead of merging it on this computer. Each task then gets its own working copy.
            </p>
          )}
          {lacksGh && (
            <p>
              GitHub's <code>gh</code> is not installed. Without it a task's branch is pushed, and you open its pull
              request yourself. Install it, then run <code>gh auth login</code>.
            </p>
          )}
          {suggests && children}
        </div>
      </Notice>
    </div>
  );
}
