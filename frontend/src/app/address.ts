// The router's address, with path and query both in the hash, as in #/tasks?project=ID.
// Wouter's own hook puts the query before the hash, where it would follow the person to every other screen.
import { useSyncExternalStore } from "react";

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

const path = () => `/${location.hash.replace(/^#?\/?|\?.*/g, "")}`;
const query = () => location.hash.replace(/^[^?]*/, "");

function navigate(to: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", `#${to.replace(/\?$/, "")}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useAddress(): [string, typeof navigate] {
  return [useSyncExternalStore(subscribe, path), navigate];
}
useAddress.hrefs = (href: string) => `#${href}`;
useAddress.searchHook = function useAddressQuery() {
  return useSyncExternalStore(subscribe, query);
};
