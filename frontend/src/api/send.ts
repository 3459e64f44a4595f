import { accessRefused, accessUnreachable, currentAccess, isRemote, notAnswering } from "./access";
import { Problem } from "./problem";

/** Sends a request to wherever the app now listens, with its token. Any failure is thrown as a Problem. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const access = await currentAccess();
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${access.token}`);

  const response = await fetch(access.url + path, { ...init, headers, cache: "no-store" }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    accessUnreachable();
    throw new Problem(notAnswering, 0);
  });
  if (response.status === 401) accessRefused(access);
  // These are a proxy's answers when it cannot reach the app.
  if (isRemote && [502, 504].includes(response.status)) throw new Problem(notAnswering, 0);
  if (!response.ok) throw await Problem.from(response);
  return response;
}
