import { expect } from "vitest";
import type { Agent } from "@/api/records";
import { button, test } from "./support/test";

test("an agent is added and edited, and its command keeps its arguments", async ({ app, company, page, open }) => {
  const agents = () => app.list<Agent>(`/companies/${company.id}/agents`);
  await open("/agents");
  await button(page, "New agent").first().click();
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("radio", { name: "Your own program" }).check();
  await page.getByLabel("Command").fill(`sh -c "echo 'a b'`);
  await button(page, "Add agent").click();
  await page.getByRole("alert").getByText("Close the quote").waitFor();
  await page.getByLabel("Command").fill(`sh -c "echo 'a b'\necho $HOME"`);
  await button(page, "Add agent").click();

  await page.getByRole("table").getByRole("link", { name: "Ada" }).click();
  const [ada] = await agents();
  await app.call(`PATCH /agents/${ada?.id}`, { instructions: "Set elsewhere" });
  await page.getByLabel("Role").fill("tester");
  await button(page, "Save").click();
  await page.getByRole("table").getByText("tester").waitFor();
  expect(await agents()).toMatchObject([
    { role: "tester", instructions: "Set elsewhere", command: ["sh", "-c", "echo 'a b'\necho $HOME"] },
  ]);
});
