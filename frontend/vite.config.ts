import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import type { ProxyOptions, Rolldown, ServerOptions } from "vite";
import { defineConfig } from "vitest/config";

/**
 * The server of "npm run dev". It forwards the API to the running app that AGENTCO_DEV_APP names.
 * It holds no token: the page gets its own from a single-use link, as it does from the app.
 */
function devServer(): ServerOptions {
  const app = process.env.AGENTCO_DEV_APP ?? "";
  if (!/^http:\/\/(127\.0\.0\.1|localhost|\[::1\]):\d+\/?$/.test(app)) {
    throw new Error(
      'AGENTCO_DEV_APP must name an app on this computer, like http://127.0.0.1:7777. Or run "make dev".',
    );
  }
  const toApp: ProxyOptions = {
    target: app,
    // Host and Origin are passed on as the browser sent them, so the app still refuses other sites.
    changeOrigin: false,
    // When the app dies, the proxy would leave the page's event stream open, and the page would not reconnect.
    configure: (proxy) =>
      proxy.on("proxyRes", (answer, _request, toPage) => answer.on("error", () => toPage.destroy())),
  };
  return {
    host: "127.0.0.1",
    // Vite would otherwise let the pages on other ports of this computer read its answers.
    cors: false,
    headers: { "Content-Security-Policy": "frame-ancestors 'none'" },
    proxy: { "/api/": toApp, "/a2a/": toApp },
  };
}

/** Whether a module is one of some files, or is loaded with one. */
function isLoadedWith(files: RegExp, id: string, graph: Rolldown.ChunkingContext) {
  // A set's loop also visits what is added on the way.
  const users = new Set([id]);
  for (const user of users) {
    if (files.test(user)) return true;
    for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
  }
  return false;
}

/** Names the file for a module that several screens share, by when the first of them is loaded. See src/app/preload.ts. */
function sharedFileOf(id: string, graph: Rolldown.ChunkingContext) {
  if (isLoadedWith(/\/screens\/dashboard\/Dashboard\.tsx$/, id, graph)) return "shared-home";
  if (isLoadedWith(/\/screens\/(tasks\/Tasks|task\/TaskPage|run\/RunPage)\.tsx$/, id, graph)) return "shared";
  return "shared-later";
}

export default defineConfig(({ mode }) => ({
  server: mode === "development" ? devServer() : undefined,
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    // The oldest WebKit that Tailwind 4 supports.
    target: "safari16.4",
    rolldownOptions: {
      // Names without hashes keep a change to one screen from touching every committed file.
      output: {
        entryFileNames: "assets/[name].js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        // A request costs more than a small file saves, so what screens share of our own code is in three files.
        codeSplitting: {
          groups: [
            { name: "first", tags: ["$initial"] },
            { name: "markdown", test: /src\/text\/Markdown/ },
            { name: "drag", test: /@dnd-kit/ },
            { name: sharedFileOf, debugName: "shared", minShareCount: 2, includeDependenciesRecursively: false },
          ],
        },
      },
    },
  },
  test: {
    projects: [
      // Their clocks are faked, so the time limit is only there to end a hang.
      { extends: true, test: { name: "unit", include: ["{src,lint}/**/*.test.{ts,tsx}"], testTimeout: 240_000 } },
      {
        extends: true,
        test: {
          name: "browser",
          include: ["e2e/**/*.test.ts"],
          // A test waits for much of its time, as for a retry.
          maxWorkers: 2 * availableParallelism(),
          // Each worker loads Playwright and starts Chromium once.
          isolate: false,
          testTimeout: 240_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      { extends: true, test: { name: "bench", include: ["bench/*.bench.ts"], testTimeout: 600_000 } },
    ],
  },
}));
