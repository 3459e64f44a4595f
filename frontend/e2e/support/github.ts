import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { App } from "./app";
import { commit, git } from "./repository";

/** gh speaks plain HTTP to this host, so a proxy can answer for it. */
const site = "http://github.localhost/acme/app";

interface Pull {
  title: string;
  body: string;
  head: string;
  draft: boolean;
  state: "open" | "closed";
  mergeCommit?: string;
}

const user = (login: string) => ({ login, type: "User" });

/** The repository acme/app: a real bare one, and what the real gh asks about it. Only maria has write access. */
export class GitHub {
  readonly pulls: Pull[] = [];
  readonly checks: Record<string, "success" | null> = {};

  /** The addresses of the issues that have the watched label. */
  readonly labelled: string[] = [];

  #issues = new Map<number, { html_url: string } & Record<string, unknown>>();
  #reviews: object[] = [];
  #onLines: object[] = [];
  #comments: object[] = [];
  #lastId = 0;

  constructor(readonly bare: string) {}

  /** Returns its address. */
  openIssue(by: string, title: string, body: string) {
    const number = 100 + this.#issues.size;
    const html_url = `${site}/issues/${number}`;
    this.#issues.set(number, { id: ++this.#lastId, number, html_url, title, body, user: user(by), state: "open" });
    return html_url;
  }

  comment(by: string, body: string) {
    this.#comments.push({ id: ++this.#lastId, user: user(by), body });
  }

  review(by: string, state: string, onLine?: { path: string; line: number; diff_hunk: string; body: string }) {
    const id = ++this.#lastId;
    const comment = { id: ++this.#lastId, pull_request_review_id: id, user: user(by), side: "RIGHT" };
    if (onLine) this.#onLines.push({ ...comment, ...onLine, original_line: onLine.line });
    this.#reviews.push({ id, user: user(by), state, body: "", commit_id: this.#tip(this.#last.head) });
  }

  close() {
    this.#last.state = "closed";
  }

  merge() {
    this.#last.mergeCommit = this.#tip(this.#last.head);
    git(this.bare, "update-ref", "refs/heads/main", this.#last.mergeCommit);
    this.close();
  }

  get #last() {
    const pull = this.pulls.at(-1);
    if (!pull) throw new Error("No pull request has been opened.");
    return pull;
  }

  #tip(head: string) {
    return git(this.bare, "rev-parse", head.replace("acme:", ""));
  }

  #describe(pull: Pull) {
    const number = this.pulls.indexOf(pull) + 1;
    return {
      ...pull,
      id: 1000 + number,
      number,
      html_url: `${site}/pull/${number}`,
      user: user("pat"),
      mergeable: true,
      merged_at: pull.mergeCommit ? new Date().toISOString() : null,
      merge_commit_sha: pull.mergeCommit ?? null,
      head: { label: pull.head, ref: pull.head.replace("acme:", ""), sha: this.#tip(pull.head) },
      base: { ref: "main", sha: this.#tip("main") },
    };
  }

  #checkRuns() {
    return Object.entries(this.checks).map(([name, conclusion], id) => {
      const status = conclusion ? "completed" : "in_progress";
      return { id, name, status, conclusion, html_url: `${site}/runs/${name}`, output: {} };
    });
  }

  /** The body of the answer, or undefined for a 404. */
  async answer(request: IncomingMessage) {
    const { pathname, searchParams } = new URL(request.url ?? "", site);
    const [list, name, part] = pathname.split("/").slice(4);
    if (!list) return { full_name: "acme/app", default_branch: "main" };
    if (list === "collaborators") return { permission: name === "maria" ? "write" : "read" };
    if (part === "check-runs") return { check_runs: this.#checkRuns() };
    if (part === "status") return { statuses: [] };
    if (part === "reviews") return this.#reviews;
    if (part === "comments") return list === "pulls" ? this.#onLines : this.#comments;
    if (part === "events") return [];
    if (list === "issues") {
      const labelled = [...this.#issues.values()].filter(({ html_url }) => this.labelled.includes(html_url));
      return name ? this.#issues.get(Number(name)) : labelled;
    }
    if (request.method === "POST") {
      this.pulls.push({ ...((await json(request)) as Pull), state: "open" });
      return this.#describe(this.#last);
    }
    const all = this.pulls.map((pull) => this.#describe(pull));
    return name
      ? all[Number(name) - 1]
      : all.filter(({ state }) => state === "open" || searchParams.get("state") === "all");
  }
}

/** Makes a folder a clone of a repository on a fake GitHub, and restarts the app so that it reaches no other. */
export async function hostOnGitHub(app: App, folder: string, files: Record<string, string>) {
  const github = new GitHub(app.folder("app.git"));
  git(github.bare, "init", "-q", "--bare", "-b", "main");
  commit(folder, files);
  git(folder, "remote", "add", "origin", `${site}.git`);
  git(folder, "config", `url.${github.bare}.insteadOf`, `${site}.git`);
  git(folder, "push", "-qu", "origin", "main");

  const server = createServer(async (request, response) => {
    const body = await github.answer(request);
    response.writeHead(body ? 200 : 404, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body ?? { message: "Not Found" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await app.terminate();
  await app.start({
    http_proxy: proxy,
    https_proxy: proxy,
    GH_HOST: "github.localhost",
    GH_TOKEN: "dummy",
    GH_TELEMETRY: "0",
    AGENTCO_OUTAGE_PAUSE: "300ms",
  });
  return github;
}
