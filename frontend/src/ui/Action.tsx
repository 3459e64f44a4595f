import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { toast } from "sonner";
import { fieldOf } from "@/api/problem";
import { useStale } from "@/live/connection";
import { Button } from "./Button";

/** A change made outside a form. A refusal shows as a toast; a success shows through the stream. */
export function useAction<Input = void>(act: (input: Input) => Promise<unknown>) {
  return useMutation({ mutationFn: act, onError: (error) => toast.error(error.message) });
}

/** useAction for a field that is saved by itself. A refusal of a field is left to the caller, to show beside it. */
export function useFieldAction<Input = void>(act: (input: Input) => Promise<unknown>) {
  const action = useMutation({ mutationFn: act, onError: (error) => fieldOf(error) || toast.error(error.message) });
  const field = fieldOf(action.error);
  return { ...action, refusedField: field, refusal: field ? action.error : null };
}

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  act(): Promise<unknown>;
}

/** A button that calls the API, once at a time, and not while the app is away. */
export function ActionButton({ act, disabled, ...props }: Props) {
  const action = useAction(act);
  const away = useStale();
  return <Button {...props} disabled={disabled || away || action.isPending} onClick={() => action.mutate()} />;
}
