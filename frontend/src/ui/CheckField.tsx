import { type ChangeEvent, type ComponentProps, use, useId } from "react";
import { FieldError } from "./Field";
import { FormRefusal } from "./refusal";
import { DraftKey, useDraftChoice } from "./useDraftField";

/** In a Form, its field reads "on" when it is ticked and "" when it is not. */
export function CheckField({ label, hint, ...props }: ComponentProps<"input"> & { label: string; hint?: string }) {
  const hintId = useId();
  const refusal = use(FormRefusal);
  const error = refusal?.fieldId === hintId ? refusal.error : undefined;
  const [checked, setChecked] = useDraftChoice(props.name ?? "", props.defaultChecked ?? false);
  const drafted = use(DraftKey) !== undefined && props.name !== undefined && props.checked === undefined;
  const onChange = (event: ChangeEvent<HTMLInputElement>) => {
    setChecked(event.target.checked);
    props.onChange?.(event);
  };
  return (
    <div data-field-id={hintId}>
      <label className="flex w-fit items-center gap-2 font-medium text-sm">
        <input
          type="checkbox"
          aria-describedby={hint || error ? hintId : undefined}
          aria-invalid={error && true}
          className="size-3.5 accent-action"
          {...props}
          {...(drafted && { checked, defaultChecked: undefined, onChange })}
        />
        {label}
      </label>
      {error && (
        <FieldError id={hintId} className="pl-5.5">
          {error.message}
        </FieldError>
      )}
      {hint && !error && (
        <p id={hintId} className="pl-5.5 text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}
