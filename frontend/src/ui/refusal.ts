// Finds the control that a refusal is about, and words the refusal with that control's label and unit.
import { createContext } from "react";
import { fieldOf, fieldProblem, Problem } from "@/api/problem";

export interface Refusal {
  error: Error;
  /** The control that it is about, if the form shows one. */
  control?: HTMLElement;
  /** The id of the Field around that control. Without one, the refusal shows at the foot of the form. */
  fieldId?: string;
}

export const FormRefusal = createContext<Refusal | undefined>(undefined);

function refusalAt(control: HTMLElement | null | undefined, error: Error): Refusal {
  if (!control || control.closest("[hidden]")) return { error };
  return { error, control, fieldId: control.closest<HTMLElement>("[data-field-id]")?.dataset.fieldId };
}

/** A control has the API's name for its field, as its name or else in data-field. One for a list also takes its entries. */
export function refusalOf(form: HTMLFormElement | null, error: Error): Refusal {
  let path = fieldOf(error) ?? "";
  while (path) {
    const name = CSS.escape(path);
    const control = form?.querySelector<HTMLElement>(`[data-field="${name}"], [name="${name}"]:not([type=hidden])`);
    if (control) return refusalAt(control, error);
    path = path.slice(0, Math.max(0, path.lastIndexOf("."), path.lastIndexOf("[")));
  }
  return { error };
}

/** The first control that the browser finds wrong. Its own bubble marks nothing, and cannot show in a folded section. */
export function invalidControlOf(form: HTMLFormElement): Refusal | undefined {
  const control = form.querySelector<HTMLInputElement>(":is(input, textarea, select):invalid");
  if (!control) return undefined;
  const reason = reasonOf(control);
  const field = control.name || "value";
  if (!control.validity.rangeUnderflow && !control.validity.rangeOverflow)
    return refusalAt(control, fieldProblem(field, reason));
  const [minimum, maximum] = [control.min, control.max].map((bound) => (bound ? Number(bound) : undefined));
  return refusalAt(control, new Problem(reason, 422, "invalid", { field, reason, minimum, maximum }));
}

function reasonOf({ validity, validationMessage, type }: HTMLInputElement) {
  if (validity.customError) return validationMessage;
  if (validity.badInput) return "must be a number.";
  if (validity.valueMissing) return "is required.";
  if (validity.rangeUnderflow) return "is too small.";
  if (validity.rangeOverflow) return "is too large.";
  if (validity.stepMismatch) return "must be a whole number.";
  return type === "url" ? "must be a whole address, such as https://example.com/hook." : "is not valid.";
}

export interface Wording {
  label: string;
  /** What its number counts, such as minutes. */
  unit?: string;
  /** How many of the API's units make one of these: 60 for minutes that are sent as seconds. */
  scale?: number;
}

/** What stands beside a refused field. */
export function inWordsOf({ label, unit, scale = 1 }: Wording, error: Error) {
  if (!(error instanceof Problem) || !error.fault.reason) return error.message;
  const { reason, minimum, maximum } = error.fault;
  const subject = subjectOf(label);
  // Bounds are rounded inwards, so that each is a value that is taken.
  const shown = (bound: number | undefined, round: (value: number) => number) =>
    bound === undefined ? "" : (scale === 1 ? bound : round((bound * 100) / scale) / 100).toLocaleString("en");
  const range = rangeInWords(shown(minimum, Math.ceil), shown(maximum, Math.floor));
  return range ? `${subject} must be ${range}${unit ? ` ${unit}` : ""}.` : `${subject} ${reason}`;
}

/** A label as the start of a sentence: without an addition such as "(optional)", and in quotes if it is a phrase. */
function subjectOf(label: string) {
  const name = label.replace(/(,| \().*/, "");
  return / (to|of|by|on)$/.test(name) ? `“${name}”` : name;
}

function rangeInWords(least: string, most: string) {
  if (least && most) return `between ${least} and ${most}`;
  if (least) return `at least ${least}`;
  return most && `at most ${most}`;
}

/** Unfolds the sections around a control, and focuses it. */
export function reveal(control: HTMLElement) {
  for (let around = control.parentElement; around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true;
  }
  control.focus();
  // At the edge, the reason below it would be behind the buttons.
  control.scrollIntoView({ block: "center" });
}
