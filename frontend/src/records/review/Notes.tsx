import { plain } from "@/text/plain";
import { Notice } from "@/ui/Notice";

/** What to know before work is accepted, such as a part of it that does not land. */
export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <Notice tone="warn">
      <ul aria-label="Notes">
        {[...new Set(notes)].map((note) => (
          <li key={note}>{plain(note)}</li>
        ))}
      </ul>
    </Notice>
  );
}
