import type { CSSProperties } from "react";
import { Toaster } from "sonner";
import { useNarrow } from "./device";

const colours = {
  "--normal-bg": "var(--color-raised)",
  "--normal-text": "var(--color-ink)",
  "--normal-border": "var(--color-edge)",
  fontFamily: "inherit",
} as CSSProperties;

const belowNotch = { top: "calc(var(--safe-top) + 0.5rem)" };

/** Shows what is passed to sonner's toast(). */
export function Toasts() {
  // At the foot of a narrow screen, it would cover the buttons that are tapped next.
  const position = useNarrow() ? "top-center" : "bottom-right";
  return <Toaster position={position} mobileOffset={belowNotch} style={colours} />;
}
