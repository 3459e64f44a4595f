import type { QueryKey } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { queryClient } from "@/live/connection";

/**
 * For a form that stays open. A field follows the record until it is typed in, and only
 * those that were are saved, so that a change made elsewhere is neither hidden nor undone.
 */
export function useEdits<Name extends string>(record: Record<Name, string | number>, queryKey: QueryKey) {
  const [edits, setEdits] = useState<Partial<Record<Name, string>>>({});
  return {
    edits,
    control: (name: Name) => ({
      name,
      value: edits[name] ?? record[name],
      onChange: ({ target: { value } }: { target: { value: string } }) =>
        setEdits((all) => ({ ...all, [name]: value })),
    }),
    /** Waits for the write of the edits, and then shows the record as it was stored. */
    saving: async (write: Promise<unknown>) => {
      await write;
      await queryClient.refetchQueries({ queryKey });
      setEdits((now) => (now === edits ? {} : now));
      toast("Saved");
    },
  };
}
