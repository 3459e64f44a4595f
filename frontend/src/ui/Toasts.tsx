import type { CSSProperties } from "react";
import { Toaster } from "sonner";

const colours = {
  "--normal-bg": "var(--color-raised)",
  "--normal-text": "var(--color-ink)",
  "--normal-border": "var(--color-edge)",
  fontFamily: "inherit",
} as CSSProperties;

/** Shows what is passed to sonner's toast(). */
export function Toasts() {
  return <Toaster position="bottom-right" style={colours} />;
}
