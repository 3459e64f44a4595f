import { Value } from "@/state/value";

/** What the shell shows above the screen. */
export const overlay = new Value<"palette" | "shortcuts" | undefined>(undefined);
