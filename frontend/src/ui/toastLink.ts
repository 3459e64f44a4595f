import type { Action } from "sonner";

/** A toast's button that leads to another screen. */
export function toastLink(label: string, go: () => void): Action {
  return {
    label,
    onClick: ({ currentTarget }) => {
      // A toast hands the focus back as it loses it, which later would take it from that screen.
      currentTarget.blur();
      go();
    },
  };
}
