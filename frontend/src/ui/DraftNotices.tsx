import { History } from "lucide-react";
import { useState } from "react";
import { Notice } from "./Notice";
import { discardDraft, useStoredDraft } from "./useDraft";

/** Says that a box or a form opened with a draft in it, until that is sent or discarded. */
export const RestoredDraft = ({ draft }: { draft: string }) => <Restored key={draft} draft={draft} />;

function Restored({ draft }: { draft: string }) {
  const exists = useStoredDraft(draft) !== undefined;
  const [restored, setRestored] = useState(exists);
  if (restored && !exists) setRestored(false);
  if (!restored) return null;
  return (
    <p role="status" className="flex items-center gap-1.5 text-muted text-sm">
      <History aria-hidden className="size-3.5 shrink-0" />
      Your draft was restored.
      <button
        type="button"
        className="rounded px-1 text-accent pointer-coarse:py-2 hover:underline"
        // The box keeps the focus, since this button is about to go.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => discardDraft(draft)}
      >
        Discard draft
      </button>
    </p>
  );
}

/** Shows the newer text that saving an edit would replace. */
export function Overtaken({ saved }: { saved: string }) {
  return (
    <Notice tone="warn">
      This was changed elsewhere while you were editing. Saving replaces the new text:{"\n"}
      {saved || "(empty)"}
    </Notice>
  );
}
