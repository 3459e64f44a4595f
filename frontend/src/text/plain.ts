import stripAnsi from "strip-ansi";

/** Drops terminal escapes and control characters, but for tabs and line feeds. */
export function plain(text: string) {
  return stripAnsi(text).replace(/[^\P{Cc}\t\n]/gu, "");
}
