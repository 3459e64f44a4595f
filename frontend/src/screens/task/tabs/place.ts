import type { Schemas } from "@/api/records";

/** The line that a comment is about. */
export type Place = Pick<Schemas["Comment"], "path" | "line" | "quote">;
