import { expect, test } from "vitest";
import { plain } from "./plain";

test("terminal output loses its colours and control characters, and keeps its layout", () => {
  expect(plain("\u001b[31mFAIL\u001b[0m\ta.go\u0007\r\nok")).toBe("FAIL\ta.go\nok");
});
