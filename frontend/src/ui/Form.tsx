import { useMutation } from "@tanstack/react-query";
import { createContext, type KeyboardEvent, type ReactNode, use, useEffect, useRef } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";

interface Props<Result> {
  submitLabel: string;
  /** Replaces submitLabel while a submission that can take long is under way. */
  busyLabel?: string;
  /** Gets a function that reads the control of a given name. */
  submit(field: (name: string) => string): Promise<Result>;
  onDone?(result: Result): void;
  onCancel?(): void;
  /** The names of the controls that show, through useRefusal, a refusal that begins with their name. */
  refusedAt?: string[];
  children: ReactNode;
}

const Refusal = createContext<{ name: string; message: string } | undefined>(undefined);

/** The refusal of the surrounding Form, if it is about one of the controls in refusedAt. */
export const useRefusal = () => use(Refusal);

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

/** Submits once at a time. A refusal is shown in place, and what was typed stays. */
export function Form<Result>({ submitLabel, busyLabel, submit, onDone, onCancel, refusedAt, children }: Props<Result>) {
  const mutation = useMutation({
    mutationFn: (data: FormData) => submit((name) => String(data.get(name) ?? "").trim()),
    onSuccess: (result) => onDone?.(result),
  });
  const form = useRef<HTMLFormElement>(null);
  const message = mutation.error?.message ?? "";
  const refusedName = refusedAt?.find((name) => message.startsWith(`${name} `));
  useEffect(() => {
    const control = refusedName && form.current?.elements.namedItem(refusedName);
    if (!(control instanceof HTMLElement)) return;
    control.focus();
    // At the edge, the reason below it would be behind the buttons.
    control.scrollIntoView({ block: "center" });
  }, [refusedName]);
  return (
    <form
      ref={form}
      className="flex flex-col gap-3.5 bg-inherit"
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        if (!mutation.isPending) mutation.mutate(new FormData(event.currentTarget));
      }}
    >
      <Refusal value={refusedName ? { name: refusedName, message } : undefined}>{children}</Refusal>
      <div className="sticky bottom-0 -mt-1 -mb-2 flex flex-wrap justify-end gap-2 bg-inherit py-2">
        {mutation.error && !refusedName && (
          <div className="w-full">
            <Notice tone="bad">{mutation.error.message}</Notice>
          </div>
        )}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant="primary" disabled={mutation.isPending}>
          {(mutation.isPending && busyLabel) || submitLabel}
        </Button>
      </div>
    </form>
  );
}
