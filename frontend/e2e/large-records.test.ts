import { test } from "./support/test";

test("the list, the board and the inbox go on after a page that large tasks have ended early", async ({
  company,
  page,
  open,
}) => {
  const description = `${" ".repeat(1_000_000)}end`;
  for (let n = 1; n <= 7; n++) await company.assign(`Large ${n}`, undefined, { status: "blocked", description });
  for (const address of ["/tasks?view=list", "/tasks?view=board", "/inbox"]) {
    await page.goto("about:blank");
    await open(address);
    for (const title of ["Large 1", "Large 7"]) await page.getByText(title).first().waitFor();
  }
});
