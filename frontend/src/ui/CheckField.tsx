import { type ComponentProps, useId } from "react";

/** In a Form, its field reads "on" when it is ticked and "" when it is not. */
export function CheckField({ label, hint, ...props }: ComponentProps<"input"> & { label: string; hint?: string }) {
  const hintId = useId();
  return (
    <div>
      <label className="flex w-fit items-center gap-2 font-medium text-sm">
        <input type="checkbox" aria-describedby={hint && hintId} className="size-3.5 accent-action" {...props} />
        {label}
      </label>
      {hint && (
        <p id={hintId} className="pl-5.5 text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}
