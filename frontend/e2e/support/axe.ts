import axe from "axe-core";
import type { Page } from "playwright-core";

/** What axe finds serious or critical in the page as it stands: expect(await violations(page)).toEqual([]). */
export async function violations(page: Page) {
  await page.evaluate(axe.source);
  // Colours are judged once they have settled; a spinner never does.
  await page.waitForFunction(() =>
    document.getAnimations().every((a) => a.playState !== "running" || a.effect?.getTiming().iterations === Infinity),
  );
  const found = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ["violations"] })`);
  return found.violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}
