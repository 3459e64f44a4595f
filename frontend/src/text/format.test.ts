import { expect, test } from "vitest";
import { formatAgo, formatInstant, formatUsd, withLocalTimes } from "./format";

test.each([
  [59, "just now"],
  [60, "1m ago"],
  [7199, "1h ago"],
  [3 * 86_400, "3d ago"],
  [-120, "in 2m"],
])("%i seconds ago reads as %s", (seconds, want) => {
  expect(formatAgo(0, seconds * 1000)).toBe(want);
});

test("a small cost does not read as free", () => {
  expect([0, 0.001, 1.239].map(formatUsd)).toEqual(["$0.00", "<$0.01", "$1.24"]);
});

test("an instant in a sentence is shown in local time, and one that is no date stays", () => {
  const at = "2031-03-04T05:06:07.000Z";
  expect(withLocalTimes(`It is ${at}, not 2031-13-45T99:99:99.000Z.`)).toBe(
    `It is ${formatInstant(at)}, not 2031-13-45T99:99:99.000Z.`,
  );
});
