import type { ReactNode } from "react";
import { useMaySetUp } from "@/api/rights";

/** Hides from a paired phone what its token may not see or do. */
export function SetUpOnly({ children }: { children: ReactNode }) {
  return useMaySetUp() && children;
}
