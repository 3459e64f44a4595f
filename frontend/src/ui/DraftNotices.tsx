import { History } from "lucide-react";
import { useState } from "react";
import { writeDraft } from "./draftStore";
import { Notice } from "./Notice";
import { useStoredDraft } from "./useDraft";

/** Says that a box or a form opened with a draft in it, until that is sent or discarded. */
export const RestoredDraft = ({ draft }: { draft: string }) => <Restored key={draft} draft={draft} />;

function Restored({ draft }: { draft: string }) {
  const kept = useStoredDraft(draft);
  const [shown, setShown] = useState(kept !== undefined);
  // Undoing is offered here, since a toast cannot be reached from an open dialog.
  const [discarded, setDiscarded] = useState<unknown>();
  const sent = kept === undefined && discarded === undefined;
  const begunAnew = kept !== undefined && discarded !== undefined;
  if (shown && (sent || begunAnew)) setShown(false);
  if (!shown) return null;
  const discardOrUndo = () => {
    setDiscarded(kept);
    writeDraft(draft, discarded);
  };
  return (
    <p role="status" className="flex items-center gap-1.5 text-muted text-sm">
      <History aria-hidden className="size-3.5 shrink-0" />
      {kept === undefined ? "Draft discarded." : "Your draft was restored."}
      <button
        type="button"
        className="rounded px-1 pointer-coarse:py-2 text-accent hover:underline"
        // The box keeps the focus.
        onMouseDown={(event) => event.preventDefault()}
        onClick={discardOrUndo}
      >
        {kept === undefined ? "Undo" : "Discard draft"}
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
