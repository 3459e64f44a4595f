import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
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
        // A request costs more than a small file saves, so what screens share of our own code is one file.
        codeSplitting: {
          groups: [
            { name: "first", tags: ["$initial"] },
            { name: "markdown", test: /src\/text\/Markdown/ },
            { name: "drag", test: /@dnd-kit/ },
            { name: "shared", minShareCount: 2 },
          ],
        },
      },
    },
  },
  test: {
    projects: [
      // Their clocks are faked, so the time limit is only there to end a hang.
      { extends: true, test: { name: "unit", include: ["{src,lint}/**/*.test.{ts,tsx}"], testTimeout: 120_000 } },
      {
        extends: true,
        test: {
          name: "browser",
          include: ["e2e/**/*.test.ts"],
          // A test waits for much of its time, as for a retry.
          maxWorkers: 2 * availableParallelism(),
          // Each worker loads Playwright and starts Chromium once.
          isolate: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      { extends: true, test: { name: "bench", include: ["bench/*.bench.ts"], testTimeout: 600_000 } },
    ],
  },
});
