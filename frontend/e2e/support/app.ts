import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { vi } from "vitest";
import type { Run, Schemas } from "@/api/records";

const binary = process.env.AGENTCO_TEST_BINARY || fileURLToPath(new URL("../../../build/bin/agentco", import.meta.url));

/** All that the app and its agents find on their PATH, so that no agent CLI of this computer can be run. */
const tools = ["/bin/sh", "/bin/cat", "/bin/sleep", "/usr/bin/seq", "/usr/bin/git"];

export const patience = { timeout: 30_000, interval: 25 };

/** The built binary on a data folder of its own, with a clean environment. */
export class App {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "agentco-page-")));
  url = "";

  #token = "";
  #serve: ChildProcess | undefined;
  #env = {
    PATH: this.folder("bin"),
    HOME: this.folder("home"),
    AGENTCO_HOME: join(this.root, "data"),
    AGENTCO_KEYCHAIN: "off",
  };

  constructor() {
    for (const tool of tools) this.install(tool);
  }

  /** Puts a program on the app's PATH. The app has no sandbox until it gets /usr/bin/bwrap. */
  install(tool: string) {
    symlinkSync(tool, join(this.#env.PATH, basename(tool)));
  }

  folder(name: string) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** A second start listens where the first did. */
  async start(settings: Record<string, string> = {}) {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const serve = spawn(binary, ["serve", "--addr", address], { env: { ...this.#env, ...settings }, stdio: "ignore" });
    await once(serve, "spawn");
    this.#serve = serve;
    await vi.waitFor(() => {
      const server = JSON.parse(readFileSync(join(this.#env.AGENTCO_HOME, "server.json"), "utf8"));
      if (server.pid !== serve.pid) throw new Error("The app does not listen yet.");
      this.url = server.url;
      this.#token = server.token;
    }, patience);
  }

  /** kill -9 of the app. Its workers go on. */
  async kill() {
    const serve = this.#serve;
    this.#serve = undefined;
    if (serve?.kill("SIGKILL")) await once(serve, "exit");
  }

  /** SIGTERM, as when the computer shuts down. Returns the exit code. */
  async terminate() {
    const serve = this.#serve;
    this.#serve = undefined;
    return serve?.kill("SIGTERM") && (await once(serve, "exit"))[0];
  }

  /** Calls the API as its owner, as in call("POST /companies", { name }). A refusal fails the test. */
  async call<T = unknown>(route: string, body?: object, token = this.#token): Promise<T> {
    const [method, path] = route.split(" ");
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${text}`);
    return text && JSON.parse(text);
  }

  async list<T>(path: string) {
    return (await this.call<{ items: T[] }>(`GET ${path}`)).items;
  }

  async link() {
    return (await this.call<Schemas["BrowserLink"]>("POST /browser-links")).url;
  }

  /** The token that a browser gets for a link. */
  async browserToken() {
    const code = (await this.link()).split("#link=")[1];
    return (await this.call<{ token: string }>("POST /browser-sessions", undefined, code)).token;
  }

  /** Stops every run, since a worker outlives the app, and removes all files. */
  async remove() {
    if (!this.#serve) await this.start();
    try {
      await this.call("PATCH /settings", { maxRuns: 0 });
      for (const { id } of await this.list<{ id: string }>("/companies")) {
        await vi.waitFor(async () => {
          const live = (await this.list<Run>(`/companies/${id}/runs?limit=500`)).filter((run) => !run.endedAt);
          await Promise.all(live.map((run) => this.call(`POST /runs/${run.id}/stop`)));
          if (live.length > 0) throw new Error("Runs are still live.");
        }, patience);
      }
    } finally {
      await this.kill();
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}
