import { lastView } from "@/screens/tasks/lastView";

/** Long enough for the first screen to have the processor to itself. */
const delayMs = 300;

/** Loads the code of the screens that are opened most, ahead of their use. Returns what cancels that. */
export function preloadScreens() {
  const load = () =>
    Promise.allSettled([
      import("@/screens/tasks/Tasks"),
      lastView() === "board" && import("@/screens/tasks/board/Board"),
      import("@/screens/task/TaskPage"),
      import("@/screens/run/RunPage"),
      import("@/text/Markdown").then(({ warmUp }) => warmUp()),
    ]);
  const timer = setTimeout(load, delayMs);
  return () => clearTimeout(timer);
}
