import { TriangleAlert } from "lucide-react";
import type { Schemas } from "@/api/records";

/** Says that a summary is only the agent's last text, which may well be "I could not do it". */
export function NotSubmitted({ submission }: { submission: Schemas["Submission"] }) {
  if (!submission.fromLastText) return null;
  return (
    <p className="flex items-center gap-1.5 text-muted">
      <TriangleAlert aria-hidden className="size-3.5 shrink-0" />
      {submission.agentName} did not submit this work. This is its last text.
    </p>
  );
}
