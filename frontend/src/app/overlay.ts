import { Value } from "@/live/value";

/** What the shell shows above the screen. */
export const overlay = new Value<"palette" | "shortcuts" | undefined>(undefined);
