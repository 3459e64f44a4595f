import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ChangeEvent, type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { Overtaken } from "./DraftNotices";
import { FormRefusal, inWordsOf, type Wording } from "./refusal";
import { DraftKey, useDraftChoice, useDraftText } from "./useDraftField";

const ControlIds = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: true }>({});

const control =
  "w-full min-w-0 rounded-md border border-edge bg-page px-2.5 disabled:opacity-50 aria-invalid:border-bad";

interface Props extends Wording {
  /** Leaves the label to screen readers and refusals. */
  labelHidden?: boolean;
  hint?: ReactNode;
  /** The refusal of a field that is saved without a Form. */
  error?: Error | null;
  className?: string;
  children: ReactNode;
}

/** Labels the Input, TextArea or Select inside it. Why its value was refused takes the place of the hint. */
export function Field({ labelHidden, hint, error: ownError, className, children, ...wording }: Props) {
  const id = useId();
  const refusal = use(FormRefusal);
  const error = refusal?.fieldId === id ? refusal.error : ownError;
  const hintId = hint || error ? `${id}-hint` : undefined;
  return (
    <div data-field-id={id} className={clsx("relative flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className={labelHidden ? "sr-only" : "font-medium text-sm"}>
        {wording.unit ? `${wording.label}, in ${wording.unit}` : wording.label}
      </label>
      <ControlIds value={{ id, "aria-describedby": hintId, "aria-invalid": error ? true : undefined }}>
        {children}
      </ControlIds>
      {error && <FieldError id={hintId}>{inWordsOf(wording, error)}</FieldError>}
      {hint && !error && (
        <p id={hintId} className="text-muted text-sm">
          {hint}
        </p>
      )}
    </div>
  );
}

export function FieldError({ className, ...props }: ComponentProps<"p">) {
  return <p role="alert" className={clsx("wrap-anywhere text-bad text-sm", className)} {...props} />;
}

interface Control<Element> {
  name?: string;
  value?: unknown;
  defaultValue?: unknown;
  onChange?(event: ChangeEvent<Element>): void;
}

/** In a Form with a draft, a named control whose state nobody else holds has it there. Returns the props for that. */
function useDraftProps<Element extends { value: string }>(
  { name, value, onChange }: Control<Element>,
  drafted: string,
  setDrafted: (value: string) => void,
) {
  if (use(DraftKey) === undefined || !name || value !== undefined) return undefined;
  return {
    value: drafted,
    defaultValue: undefined,
    onChange: (event: ChangeEvent<Element>) => {
      setDrafted(event.target.value);
      onChange?.(event);
    },
  };
}

function useTextDraft<Element extends { value: string }>(props: Control<Element>) {
  const saved = String(props.defaultValue ?? "");
  const [text, setText, overtaken] = useDraftText(props.name ?? "", saved);
  const draftProps = useDraftProps(props, text, setText);
  return { draftProps, warning: draftProps && overtaken && <Overtaken saved={saved} /> };
}

/** With mayHoldSecret, what is typed is kept out of its Form's draft. */
export function Input({ className, mayHoldSecret, ...props }: ComponentProps<"input"> & { mayHoldSecret?: boolean }) {
  // The browser holds a date that is half typed, so DateInput keeps its own draft.
  const keptOut = mayHoldSecret || props.type === "password" || props.type === "date";
  const { draftProps, warning } = useTextDraft<HTMLInputElement>(keptOut ? {} : props);
  return (
    <>
      <input
        autoComplete="off"
        className={clsx(control, "h-8", className)}
        {...use(ControlIds)}
        {...props}
        {...draftProps}
      />
      {warning}
    </>
  );
}

export function TextArea({ className, ...props }: ComponentProps<"textarea">) {
  const { draftProps, warning } = useTextDraft<HTMLTextAreaElement>(props);
  return (
    <>
      <textarea
        rows={4}
        className={clsx(control, "py-1.5", className)}
        {...use(ControlIds)}
        {...props}
        {...draftProps}
      />
      {warning}
    </>
  );
}

/** The platform's own list, which every keyboard and screen reader already knows. */
export function Select({ className, ...props }: ComponentProps<"select">) {
  const [chosen, choose] = useDraftChoice(props.name ?? "", String(props.defaultValue ?? ""));
  const draftProps = useDraftProps<HTMLSelectElement>(props, chosen, choose);
  return (
    <div className={clsx("relative", className)}>
      <select
        className={clsx(control, "h-8 appearance-none truncate pr-7")}
        {...use(ControlIds)}
        {...props}
        {...draftProps}
      />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </div>
  );
}
