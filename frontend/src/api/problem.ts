/** What a refusal says about the one field that caused it. */
export interface FieldFault {
  /** Its name in the API, such as title or criteria[1].command. */
  field?: string;
  /** Words that follow the field's label, such as "is required." */
  reason?: string;
  minimum?: number;
  maximum?: number;
}

/** A failed request. Its message is for people; status is 0 when no answer came. */
export class Problem extends Error {
  constructor(
    detail: string,
    readonly status: number,
    readonly code = "",
    readonly fault: FieldFault = {},
  ) {
    super(fault.field && fault.reason ? `${fieldInWords(fault.field)} ${fault.reason}` : detail);
  }

  static async from(response: Response) {
    const body: { detail?: string; code?: string } & FieldFault = await response.json().catch(() => ({}));
    const { detail, code, ...fault } = body;
    return new Problem(detail || `Agentco answered with status ${response.status}.`, response.status, code, fault);
  }
}

/** The API's name for the field that an error is about, if it is about one. */
export const fieldOf = (error: unknown) => (error instanceof Problem ? error.fault.field : undefined);

/** The page's own refusal of what a field holds. A Form shows it as it shows the API's. */
export const fieldProblem = (field: string, reason: string) => new Problem(reason, 422, "invalid", { field, reason });

/** The fields whose names do not split into the words that the page has for them. */
const fieldWords: Record<string, string> = {
  allowSecrets: "Letting secrets through",
  blockerIds: "That blocker",
  body: "The text",
  fallbackConnectorId: "The fallback",
  localPath: "The folder",
  q: "The search",
  reportsTo: "That manager",
  taskIds: "The choice of tasks",
};

/** Names a field where no form has a label for it, as in a toast: reviewerAgentId is "The reviewer". */
function fieldInWords(field: string) {
  const name = field.replace(/^.*\.|\[\d+\]/g, "");
  const words = name.replace(/(Agent)?Ids?$/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return fieldWords[name] ?? `The ${words}`;
}

/** Whether the same request may succeed later. A 401 may: the window fetches a new token. */
export function isTransient(error: unknown) {
  return !(error instanceof Problem) || error.status < 400 || error.status >= 500 || [401, 429].includes(error.status);
}
