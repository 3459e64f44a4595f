/** A failed request. Its message is for people; status is 0 when no answer came. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
  ) {
    super(message);
  }

  static async from(response: Response) {
    const body: { detail?: string; code?: string } = await response.json().catch(() => ({}));
    return new Problem(body.detail || `Agentco answered with status ${response.status}.`, response.status, body.code);
  }
}

/** Whether the same request may succeed later. A 401 may: the window fetches a new token. */
export function isTransient(error: unknown) {
  return !(error instanceof Problem) || error.status < 400 || error.status >= 500 || [401, 429].includes(error.status);
}
