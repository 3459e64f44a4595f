import createClient from "openapi-fetch";
import { read } from "./read";
import type { paths } from "./schema.gen";
import { send } from "./send";

type Routes = { [Path in keyof paths as Path extends `/api/v1${infer Rest}` ? Rest : never]: paths[Path] };

/** The typed API, with paths that leave out /api/v1. A failure is thrown as a Problem. */
export const api = createClient<Routes>({
  // A Request needs some origin. Only its path is used, since send knows where the app listens.
  baseUrl: "http://agentco.invalid/api/v1",
  // The API reads a list as one parameter with commas.
  querySerializer: { array: { style: "form", explode: false } },
  fetch: async (request) => {
    const { pathname, search } = new URL(request.url);
    const { method, headers, signal } = request;
    if (method === "GET") return read(pathname + search, { headers, signal });
    return send(pathname + search, { method, headers, signal, body: (await request.text()) || undefined });
  },
});

/** The body of a call's answer. */
export async function answer<T>(call: Promise<{ data?: T }>) {
  return (await call).data as T;
}

/** The options of a call whose path has an {id}, with its query if it has one. */
export function at<const Query = undefined>(id: string, query?: Query) {
  return { params: { path: { id }, query: query as Query } };
}
