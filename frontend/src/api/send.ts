import { accessRefused, accessUnreachable, currentAccess } from "./access";
import { Problem } from "./problem";

/** Sends a request to wherever the app now listens, with its token. Any failure is thrown as a Problem. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const access = await currentAccess();
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${access.token}`);

  const response = await fetch(access.url + path, { ...init, headers, cache: "no-store" }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    accessUnreachable();
    throw new Problem('Agentco is not answering. If it has stopped, start it with "agentco open".', 0);
  });
  if (response.status === 401) accessRefused(access);
  if (!response.ok) throw await Problem.from(response);
  return response;
}
