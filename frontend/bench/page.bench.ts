import { execFileSync } from "node:child_process";
import { openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { region, test } from "../e2e/support/test";
import { longestTask, median, scroll, timeToOpen, timeToShow } from "./measure";

const taskCount = 10_000;
const eventCount = 100_000;

const lineOf = (n: number) => `Step ${n}: read \`parser.go\`, and found that **the lexer** drops the last token.`;
const ms = (value: number) => `${Math.round(value)} ms`;
const verdict = (figure: string, met: boolean) => (met ? figure : `${figure}, **missed**`);
const against = (value: number, target: number) => verdict(ms(value), value <= target);
const table = (header: string[], ...rows: string[][]) =>
  [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

test("the page, with 10,000 tasks and a transcript of 100,000 events", async ({
  app,
  browser,
  company,
  page,
  open,
}) => {
  const longest = (work: () => Promise<unknown>) => longestTask(browser, page, work);

  let made = 0;
  const statuses = ["backlog", "in_review", "done", "done"] as const;
  const seed = async () => {
    while (made < taskCount) await company.assign(`Fix fault ${++made}`, undefined, { status: statuses[made % 4] });
  };
  await Promise.all(Array.from({ length: 4 }, seed));
  const lines = Array.from({ length: eventCount }, (_, n) => `${lineOf(n + 1)}\n`);
  writeFileSync(join(company.folder, "flood"), lines.join(""));
  const pipe = join(company.folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const voice = openSync(pipe, "r+");
  const task = await company.assign("Talk", await company.hire("Ada", "echo Ready; read go < pipe; cat flood pipe"));

  await open(`/tasks/${task.key}`);
  const transcript = region(page, "Conversation");
  await transcript.getByText("Ready").waitFor();
  const lastLine = `Step ${eventCount}:`;
  const flood = await longest(() => timeToShow(page, lastLine, () => writeSync(voice, "\n")));

  const delays: number[] = [];
  for (let n = 0; n < 15; n++) {
    await page.waitForTimeout(100);
    delays.push(await timeToShow(page, `Said ${n}.`, () => writeSync(voice, `Said ${n}.\n`)));
  }

  const [run] = await company.runsOf(task);
  const screens = [
    { name: "home", address: "/dashboard", text: "Talk", direction: 1 },
    { name: "list", address: "/tasks", text: "Fix fault", direction: 1 },
    { name: "board", address: "/tasks?view=board", text: "Fix fault", direction: 1 },
    { name: "task", address: `/tasks/${task.key}`, text: "Said 14.", direction: -1 },
    { name: "run", address: `/runs/${run?.id}`, text: "Said 14.", direction: -1 },
  ] as const;
  /** Leaves a page that was loaded a second ago, and has shown no screen. */
  const reload = async () => {
    await page.goto("about:blank");
    await page.goto(`${app.url}/#/nowhere`);
    await region(page, "Team").getByText(task.key).waitFor();
    await page.waitForTimeout(1000);
  };
  const openings: string[][] = [];
  for (const { name, address, text, direction } of screens) {
    const first: number[] = [];
    const again: number[] = [];
    for (let n = 0; n < 5; n++) {
      await reload();
      first.push(await timeToOpen(page, address, text));
      await timeToOpen(page, "/nowhere", "no such page");
      await page.waitForTimeout(200);
      again.push(await timeToOpen(page, address, text));
    }
    const scrolling = await longest(() => scroll(page, direction));
    // The first task of a window's life matters less than each further one, which is measured below.
    const firstOpening = name === "task" ? ms(median(first)) : against(median(first), 150);
    openings.push([name, firstOpening, against(median(again), 150), against(scrolling, 50)]);
  }

  const other = await company.assign("Another", undefined, { status: "backlog" });
  const nextTask: number[] = [];
  for (let n = 0; n < 5; n++) {
    await reload();
    await timeToOpen(page, `/tasks/${other.key}`, other.key);
    await page.waitForTimeout(1000);
    nextTask.push(await timeToOpen(page, `/tasks/${task.key}`, "Said 14."));
  }

  await page.goto("about:blank");
  const scripts = new Set<string>();
  page.on("request", (request) => request.url().endsWith(".js") && scripts.add(request.url()));
  await page.goto(app.url);
  await timeToOpen(page, "/dashboard", "Talk");
  await page.waitForTimeout(2000);
  // They are fetched again, since the browser has them in its cache and is sent no body.
  let bytes = 0;
  for (const url of scripts) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;

  const tables = [
    table(["screen", "first opening", "later opening", "longest task while scrolling"], ...openings, [
      "target",
      ms(150),
      ms(150),
      ms(50),
    ]),
    table(
      ["measure", "figure", "target"],
      [
        "from one task to another, of which nothing has been read",
        ms(median(nextTask)),
        verdict(ms(150), median(nextTask) <= 150),
      ],
      ["an agent's line to the screen", ms(median(delays)), verdict(ms(100), median(delays) <= 100)],
      [
        "gzipped script of the first screen, with the screens that it preloads",
        `${Math.round(bytes / 1000)} KB`,
        verdict("300 KB", bytes <= 300_000),
      ],
      ["longest task while the 100,000 lines arrive at once", ms(flood), ""],
    ),
  ].join("\n");
  if (process.env.BENCH_TABLES) writeFileSync(process.env.BENCH_TABLES, tables);
  else process.stdout.write(tables);
});
