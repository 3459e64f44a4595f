import { expect, test } from "vitest";
import { costInWords } from "./amounts";

test.each([
  [0, {}, "$0.00"],
  [null, {}, "Unknown"],
  [0, { unpricedRuns: 1 }, "Unknown"],
  [1.5, { unreportedRuns: 1 }, "At least $1.50"],
  [1.5, { estimatedRuns: 1 }, "~$1.50"],
  [1.5, { estimatedRuns: 1, unpricedRuns: 1 }, "At least ~$1.50"],
])("a cost of %s with %j reads as %s", (usd, gaps, want) => {
  expect(costInWords(usd, { estimatedRuns: 0, unpricedRuns: 0, unreportedRuns: 0, ...gaps })).toBe(want);
});
