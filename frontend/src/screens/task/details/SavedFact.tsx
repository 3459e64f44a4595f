import { useMutation } from "@tanstack/react-query";
import { type AriaAttributes, type ReactNode, useId } from "react";
import { Fact } from "@/ui/Details";
import { FieldError } from "@/ui/Field";
import { inWordsOf } from "@/ui/refusal";

interface Props {
  label: string;
  /** Gets the id that was chosen, or null for none. */
  save(id: string | null): Promise<unknown>;
  /** The control, which takes marks as its props. */
  children(choose: (id: string) => void, marks: AriaAttributes): ReactNode;
}

/** A fact that is saved as it is chosen. Why a choice was refused stands below it, until the next one. */
export function SavedFact({ label, save, children }: Props) {
  const errorId = useId();
  const { mutate, error } = useMutation({ mutationFn: (id: string) => save(id || null) });
  return (
    <>
      <Fact label={label}>{children(mutate, error ? { "aria-invalid": true, "aria-describedby": errorId } : {})}</Fact>
      {error && (
        <dd className="col-start-2">
          <FieldError id={errorId}>{inWordsOf({ label }, error)}</FieldError>
        </dd>
      )}
    </>
  );
}
