// first-task.cjs LINK FOLDER COMMAND TASK fills in the page's first screen, and prints the finished task's transcript.
const { chromium } = require("../../frontend/node_modules/playwright-core");

async function main([link, folder, command, task]) {
  const browser = await chromium.launch({ executablePath: process.env.AGENTCO_TEST_BROWSER || "/usr/bin/chromium-headless-shell", args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const region = (name) => page.getByRole("region", { name, exact: true });
    await page.goto(link);
    await page.getByRole("button", { name: "More options" }).click();
    await page.getByLabel("Company name").fill("Acme");
    await page.getByLabel("Folder").fill(folder);
    await page.getByRole("radio", { name: "Your own program" }).check();
    await page.getByLabel("Command").fill(command);
    await page.getByLabel("First task").fill(task);
    await page.getByRole("button", { name: "Start", exact: true }).click();
    await region("Status").getByText("Done").waitFor();
    await region("Conversation").getByText(/I am \d/).first().waitFor();
    process.stdout.write(await region("Conversation").innerText());
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
