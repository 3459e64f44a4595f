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

test("the page, with 10,000 tasks and a transcript of 100,000 events", async ({
  app,
  browser,
  company,
  page,
  open,
}) => {
  const print = (what: string, figure: string) => process.stdout.write(`${what.padEnd(40)}${figure}\n`);
  const printLongest = async (what: string, work: () => Promise<unknown>) => {
    const { clock, processor } = await longestTask(browser, page, work);
    print(`longest task, ${what}`, `${ms(clock)} (${ms(processor)} on the processor)`);
  };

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
  const transcript = region(page, "Transcript");
  await transcript.getByText("Ready").waitFor();
  const lastLine = `Step ${eventCount}:`;
  await printLongest("100,000 lines arriving", () => timeToShow(page, lastLine, () => writeSync(voice, "\n")));

  const delays: number[] = [];
  for (let n = 0; n < 15; n++) {
    await page.waitForTimeout(100);
    delays.push(await timeToShow(page, `Said ${n}.`, () => writeSync(voice, `Said ${n}.\n`)));
  }
  print("an agent's line to the screen", `${ms(median(delays))} (median of ${delays.length})`);

  const [run] = await company.runsOf(task);
  const screens = [
    { name: "dashboard", address: "/dashboard", text: "Talk", direction: 1 },
    { name: "list", address: "/tasks", text: "Fix fault", direction: 1 },
    { name: "board", address: "/tasks?view=board", text: "Fix fault", direction: 1 },
    { name: "task", address: `/tasks/${task.key}`, text: "Said 14.", direction: -1 },
    { name: "run", address: `/runs/${run?.id}`, text: "Said 14.", direction: -1 },
  ] as const;
  for (const { name, address, text, direction } of screens) {
    const first: number[] = [];
    const again: number[] = [];
    for (let n = 0; n < 7; n++) {
      // From a page that was loaded a second ago, and has shown no screen.
      await page.goto("about:blank");
      await page.goto(`${app.url}/#/nowhere`);
      await region(page, "Team").getByText(task.key).waitFor();
      await page.waitForTimeout(1000);
      first.push(await timeToOpen(page, address, text));
      await timeToOpen(page, "/nowhere", "no such page");
      await page.waitForTimeout(200);
      again.push(await timeToOpen(page, address, text));
    }
    print(`open the ${name}`, `${ms(median(first))} at first, then ${ms(median(again))} (medians of ${first.length})`);
    await printLongest(`scrolling the ${name}`, () => scroll(page, direction));
  }

  await page.goto("about:blank");
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
  await page.goto(app.url);
  await timeToOpen(page, "/dashboard", "Talk");
  await page.waitForTimeout(2000);
  const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  print("gzipped script of the first screen", `${Math.round(bytes / 1000)} KB, with what it preloads`);
});
