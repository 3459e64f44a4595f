import { type Access, bridge } from "@/desktop/bridge";
import { Value } from "@/state/value";
import { Problem } from "./problem";

const tokenKey = "agentco.token";

/** Whether the page came through the person's proxy or tunnel. The app itself has no HTTPS. */
export const isRemote = globalThis.location?.protocol === "https:";

/** Whether this is Safari, whose storage a page on the home screen does not share. */
export const homeScreenIsApart = "standalone" in navigator && navigator.standalone === false;

export const notAnswering = isRemote
  ? "Agentco is not answering. Check your connection, and that its computer is awake."
  : 'Agentco is not answering. If it has stopped, start it with "agentco open".';

export interface Lockout {
  reason: "no_token" | "link_refused" | "token_refused" | "unreachable";
  /** A code that was in the address, and has not been used. */
  code?: string;
}

/** Why this browser cannot get in, or null while it can. */
export const lockout = new Value<Lockout | null>(null);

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
  lockout.set({ reason: "token_refused" });
}

/** The single-use code in the address, of a browser link or of a pairing. */
export const codeInAddress = () => /^#(link|pair)=(.+)$/.exec(location.hash)?.slice(1) ?? [];

/** Trades the code in the address, if there is one, for a token. */
export async function enter() {
  if (bridge) return;
  const [kind, code] = codeInAddress();
  let refusal: Lockout = { reason: "no_token" };
  if (code) {
    history.replaceState(null, "", "#/");
    // The person chooses which of the two gets the code.
    if (kind === "pair" && homeScreenIsApart) return lockout.set({ reason: "no_token", code });
    await redeem(code).catch((error: unknown) => {
      const refused = error instanceof Problem && error.status === 401;
      refusal = refused ? { reason: "link_refused" } : { reason: "unreachable", code };
    });
  }
  lockout.set(localStorage.getItem(tokenKey) ? null : refusal);
}

/** Trades a code for this browser's token. */
export async function redeem(code: string) {
  const response = await fetch("/api/v1/browser-sessions", {
    method: "POST",
    headers: { Authorization: `Bearer ${code}` },
  }).catch(() => {
    throw new Problem(notAnswering, 0);
  });
  if (response.status === 401) throw new Problem("That code is wrong, has been used, or has expired.", 401);
  if (!response.ok) throw await Problem.from(response);
  const body: { token: string } = await response.json();
  localStorage.setItem(tokenKey, body.token);
}
