import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";

const ControlIds = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: true }>({});

const control =
  "w-full min-w-0 rounded-md border border-edge bg-page px-2.5 disabled:opacity-50 aria-invalid:border-bad";

interface Props {
  label: string;
  hint?: ReactNode;
  /** Why its value was refused. It takes the place of the hint. */
  error?: string;
  children: ReactNode;
}

/** Labels the Input, TextArea or Select inside it. */
export function Field({ label, hint, error, children }: Props) {
  const id = useId();
  const hintId = hint || error ? `${id}-hint` : undefined;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <ControlIds value={{ id, "aria-describedby": hintId, "aria-invalid": error ? true : undefined }}>
        {children}
      </ControlIds>
      {error && (
        <p id={hintId} role="alert" className="wrap-anywhere text-bad text-sm">
          {error}
        </p>
      )}
      {hint && !error && (
        <p id={hintId} className="text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input autoComplete="off" className={clsx(control, "h-8", className)} {...use(ControlIds)} {...props} />;
}

export function TextArea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea rows={4} className={clsx(control, "py-1.5", className)} {...use(ControlIds)} {...props} />;
}

/** The platform's own list, which every keyboard and screen reader already knows. */
export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <div className={clsx("relative", className)}>
      <select className={clsx(control, "h-8 appearance-none truncate pr-7")} {...use(ControlIds)} {...props} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </div>
  );
}
