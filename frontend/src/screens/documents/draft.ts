import { changedFields } from "@/api/changedFields";
import { writeDraft } from "@/ui/draftStore";
import { useStoredDraft } from "@/ui/useDraft";

interface Saved {
  title: string;
  body: string;
  /** 0 for a new document. */
  version: number;
}

export interface Draft {
  title: string;
  body: string;
  /** The version that it was begun on; 0 for a new document. */
  baseVersion: number;
}

export const draftKey = (id: string) => `document ${id}`;

/** An edit that is not saved. Only what was changed is stored, so the rest follows the saved document. */
export function useDocumentDraft(id: string, saved: Saved) {
  const key = draftKey(id);
  const stored = useStoredDraft<Partial<Draft>>(key);
  const draft: Draft = { title: saved.title, body: saved.body, baseVersion: saved.version, ...stored };
  const setDraft = ({ title, body, baseVersion }: Draft) => {
    const changed = changedFields({ title: saved.title, body: saved.body }, { title, body });
    writeDraft(key, Object.keys(changed).length > 0 ? { ...changed, baseVersion } : undefined);
  };
  return [draft, setDraft] as const;
}
