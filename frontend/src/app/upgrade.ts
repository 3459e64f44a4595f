import { bridge } from "@/desktop/bridge";
import { stream } from "@/live/connection";

/** The tag of the page that the app now serves, which is the same for all its files. */
async function servedBuild() {
  const response = await fetch("/assets/index.js", { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  return response?.ok ? response.headers.get("ETag") : undefined;
}

/**
 * Reloads the page when the app is back with another one, since a screen's code fits only the page that it was built
 * with. So it does if a screen's code could not be loaded, which a browser never tries again. Drafts outlive a reload.
 */
export function reloadAfterUpgrade() {
  // The window has a page of its own.
  if (bridge) return;
  let build: string | null | undefined;
  let lacksCode = false;
  addEventListener("vite:preloadError", () => {
    lacksCode = true;
  });
  stream.status.subscribe(async () => {
    if (stream.status.get() !== "live") return;
    const served = await servedBuild();
    if (served === undefined) return;
    if (build === undefined) build = served;
    else if (lacksCode || served !== build) location.reload();
  });
}
