import { answer, api, at } from "@/api/client";
import { Problem } from "@/api/problem";
import type { Schemas } from "@/api/records";
import { counted } from "@/text/format";
import { ask } from "@/ui/ask";

/** Asks before a save that spends a budget under which runs are live. A no is thrown, so that the form stays. */
async function askIfRunsStop(preview: Promise<{ data?: Schemas["BudgetEffect"] }>) {
  const effect = await answer(preview).catch((error: unknown) => {
    // The save itself refuses a bad value, by the name of its field.
    if (!(error instanceof Problem && error.code === "invalid")) throw error;
  });
  if (!effect || effect.stoppedRuns === 0) return;
  const runs = counted(effect.stoppedRuns, "live run");
  const spent = effect.spent.map((sentence) => `${sentence}.`).join(" ");
  const text = `Once this is saved: ${spent} That stops ${runs} at once, and starts none until the budget is raised. The files stay as they are.`;
  if (!(await ask(`Stop ${runs}?`, "Save and stop", text)))
    throw new Error("Nothing was saved, and no run was stopped.");
}

/** For the limits that are about to be saved. One that is lifted or unchanged stops nothing. */
export async function askIfLimitsStopRuns(
  companyId: string,
  ownerId: string,
  usd: number | null | undefined,
  tokens: number | null | undefined,
) {
  if (typeof (usd ?? tokens) !== "number") return;
  const body = { ownerId, usd: usd ?? undefined, tokens: tokens ?? undefined };
  await askIfRunsStop(api.POST("/companies/{id}/budget-previews", { ...at(companyId), body }));
}

export const askIfPriceStopsRuns = (body: Schemas["PriceFields"]) =>
  askIfRunsStop(api.POST("/price-previews", { body }));
