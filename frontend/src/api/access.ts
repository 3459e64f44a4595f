import { type Access, bridge } from "@/desktop/bridge";
import { Value } from "@/state/value";

const tokenKey = "agentco.token";

/** Why this browser cannot get in, or null while it can. */
export const lockout = new Value<"no_token" | "link_refused" | "token_refused" | null>(null);

let fromWindow: Promise<Access> | undefined;

export function currentAccess(): Promise<Access> {
  if (!bridge) return Promise.resolve({ url: location.origin, token: localStorage.getItem(tokenKey) ?? "" });
  fromWindow ??= bridge.Connect().catch((reason: unknown) => {
    fromWindow = undefined;
    throw new Error(String(reason));
  });
  return fromWindow;
}

/** The app did not answer. It may come back on another port, which only the window can find out. */
export function accessUnreachable() {
  fromWindow = undefined;
}

export function accessRefused(access: Access) {
  fromWindow = undefined;
  // A link redeemed since the request left has stored a newer token.
  if (bridge || localStorage.getItem(tokenKey) !== access.token) return;
  localStorage.removeItem(tokenKey);
  lockout.set("token_refused");
}

/** Trades the single-use code in the address, if there is one, for a token. */
export async function enter() {
  if (bridge) return;
  const code = /^#link=(.+)$/.exec(location.hash)?.[1];
  if (code) {
    history.replaceState(null, "", "#/");
    const token = await redeem(code).catch(() => undefined);
    if (token) localStorage.setItem(tokenKey, token);
  }
  if (localStorage.getItem(tokenKey)) lockout.set(null);
  else lockout.set(code ? "link_refused" : "no_token");
}

async function redeem(code: string) {
  const response = await fetch("/api/v1/browser-sessions", {
    method: "POST",
    headers: { Authorization: `Bearer ${code}` },
  });
  const body: { token?: string } = await response.json();
  return body.token;
}
