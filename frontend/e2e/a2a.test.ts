import { randomUUID } from "node:crypto";
import { ListTasksRequest, SendMessageRequest, type StreamResponse, type Task, TaskState } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError } from "@a2a-js/sdk/errors";
import { expect } from "vitest";
import type { Agent, Run, Schemas } from "@/api/records";
import type { App } from "./support/app";
import { expectAccessible } from "./support/axe";
import { awaitRelease } from "./support/company";
import { button, region, test } from "./support/test";

/** The official client, which finds its way from the address of a card. */
async function connect(app: App, card: string) {
  const { token } = await app.call<Schemas["IssuedToken"]>("POST /tokens", { name: "Caller", scopes: ["write"] });
  const fetchImpl: typeof fetch = (address, init) =>
    fetch(address, { ...init, headers: { ...init?.headers, Authorization: `Bearer ${token}` } });
  const client = await new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] }).createFromUrl(
    card,
    "",
  );
  return {
    client,
    get: ({ id }: Task) => client.getTask({ id, tenant: "" }),
    cancel: ({ id }: Task) => client.cancelTask({ id, tenant: "", metadata: undefined }),
    subscribe: ({ id }: Task) => client.resubscribeTask({ id, tenant: "" }),
    async send(request: SendMessageRequest) {
      const result = await client.sendMessage(request);
      if ("messageId" in result) throw new Error("The answer is not a task.");
      return result;
    },
  };
}

async function publish(app: App, agent: Agent) {
  await app.call(`PATCH /agents/${agent.id}`, { published: true, autoResume: true });
  return connect(app, `${app.url}/a2a/${agent.id}/.well-known/agent-card.json`);
}

const message = (text: string, contextId = "", returnImmediately = false) =>
  SendMessageRequest.fromJSON({
    message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], contextId },
    configuration: { returnImmediately },
  });

const textOf = (holder?: Pick<Task["artifacts"][number], "parts">) => holder?.parts[0]?.content?.value;

function inWords({ payload }: StreamResponse) {
  switch (payload?.$case) {
    case "statusUpdate":
      return `${TaskState[payload.value.status?.state ?? 0]}: ${textOf(payload.value.status?.message) ?? ""}`;
    case "artifactUpdate":
      return `${payload.value.artifact?.name}: ${textOf(payload.value.artifact)}`;
    default:
      return `${payload?.$case}`;
  }
}

/** Reads a stream up to an event, or else to its end, and leaves it open. */
async function read(stream: AsyncGenerator<StreamResponse>, until?: string) {
  const events: string[] = [];
  for (let next = await stream.next(); !next.done; next = await stream.next()) {
    events.push(inWords(next.value));
    if (events.at(-1) === until) break;
  }
  return events.filter((event) => event !== "TASK_STATE_WORKING: ");
}

async function errorOf(stream: AsyncGenerator<StreamResponse>) {
  const error: unknown = await read(stream).catch((error: unknown) => error);
  return error instanceof Error ? (error.cause ?? error) : error;
}

test("the official client sends, streams, lists, cancels and subscribes", async ({ app, company }) => {
  const script = `case $(cat) in *Linger*) sleep 600;; *tangerine*Recall*) echo It was a fruit;; *) echo Reading; echo Noted;; esac`;
  const { client, send, get, cancel, subscribe } = await publish(app, await company.hire("Ada", script));
  expect(await client.getAgentCard()).toMatchObject({ name: "Ada", capabilities: { streaming: true } });

  const first = await send(message("The word is tangerine"));
  expect(first.status?.state).toBe(TaskState.TASK_STATE_COMPLETED);
  expect(first.artifacts.map(textOf)).toEqual(["Noted", "Reading\nNoted"]);
  expect(await app.call(`GET /tasks/${first.id}`)).toMatchObject({ status: "done", contextId: first.contextId });

  expect(await read(client.sendMessageStream(message("Recall the word", first.contextId)))).toEqual([
    "task",
    "TASK_STATE_WORKING: It was a fruit",
    "result: It was a fruit",
    "TASK_STATE_COMPLETED: It was a fruit",
  ]);

  const lingering = await send(message("Linger", "", true));
  await expect.poll(() => app.list<Run>(`/tasks/${lingering.id}/runs`)).toMatchObject([{ status: "running" }]);
  const stream = subscribe(lingering);
  await read(stream, "task");
  expect((await cancel(lingering)).status?.state).toBe(TaskState.TASK_STATE_CANCELED);
  expect(await app.list<Run>(`/tasks/${lingering.id}/runs`)).toMatchObject([{ status: "stopped" }]);
  expect(await read(stream)).toEqual(["TASK_STATE_CANCELED: "]);

  const { tasks } = await client.listTasks(ListTasksRequest.fromJSON({ contextId: first.contextId }));
  expect(tasks.map(({ history }) => textOf(history[0]))).toEqual(["Recall the word", "The word is tangerine"]);
  await expect(cancel(first)).rejects.toBeInstanceOf(TaskNotCancelableError);
  expect(await errorOf(subscribe(first))).toBeInstanceOf(UnsupportedOperationError);

  await app.call(`DELETE /contexts/${first.contextId}`);
  await expect(get(first)).rejects.toBeInstanceOf(TaskNotFoundError);
  expect(await errorOf(subscribe(first))).toBeInstanceOf(TaskNotFoundError);
});

test("the official client is told of a killed worker, and loses nothing to a killed app", async ({ app, company }) => {
  const script = `echo Begun; ${awaitRelease("go")}; echo Finished`;
  const { client, send, get, subscribe } = await publish(app, await company.hire("Ada", script));

  const doomed = client.sendMessageStream(message("Build it", "build"));
  await read(doomed, "TASK_STATE_WORKING: Begun");
  const [run] = await app.list<Run>(`/companies/${company.id}/runs`);
  if (!run?.workerPid) throw new Error("The run has no worker.");
  process.kill(run.workerPid, "SIGKILL");
  expect((await read(doomed)).at(-1)).toMatch(/^TASK_STATE_FAILED: .*send it again/s);

  const again = message("Build it", "build");
  const cut = client.sendMessageStream(again);
  await read(cut, "TASK_STATE_WORKING: Begun");
  await app.kill();
  await expect(read(cut)).rejects.toThrow();
  await app.start();

  const task = await send({ ...again, configuration: message("", "", true).configuration });
  expect(task.status?.state).toBe(TaskState.TASK_STATE_WORKING);
  const resumed = subscribe(task);
  await read(resumed, "task");
  company.release("go");
  expect(await read(resumed)).toEqual([
    "TASK_STATE_WORKING: Finished",
    "result: Finished",
    "output: Begun\nFinished",
    "TASK_STATE_COMPLETED: Finished",
  ]);

  const finished = await get(task);
  await app.kill();
  await app.start();
  expect(await get(task)).toEqual(finished);
  expect(await app.list<Run>(`/companies/${company.id}/runs`)).toMatchObject([
    { taskId: task.id, status: "succeeded" },
    { status: "interrupted", reason: "process_lost" },
  ]);
});

test("an agent's page publishes it, shows its card's address and deletes a context", async ({
  app,
  company,
  page,
  open,
}) => {
  const ada = await company.hire("Ada", "echo Done");
  await open(`/agents/${ada.id}`);
  const section = region(page, "Work from other programs");
  await section.getByRole("switch", { name: "Publish" }).click();
  const card = await section.getByRole("code").innerText();
  const { send, get } = await connect(app, card);
  const task = await send(message("Write the release notes"));

  await section.getByRole("link", { name: "Write the release notes" }).waitFor();
  await expectAccessible(page);
  await button(page, "Remove the conversation Write the release notes").click();
  await button(page, "Remove").click();
  // While the dialog is open, nothing behind it has a role.
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await section.getByRole("listitem").waitFor({ state: "detached" });
  await expect(get(task)).rejects.toBeInstanceOf(TaskNotFoundError);

  await section.getByRole("switch", { name: "Publish" }).click();
  await section.getByRole("code").waitFor({ state: "detached" });
  expect((await fetch(card)).status).toBe(404);
});
