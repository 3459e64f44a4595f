import { useValue, Value } from "@/state/value";

function follow(query: string) {
  const media = matchMedia(query);
  const matches = new Value(media.matches);
  media.addEventListener("change", () => matches.set(media.matches));
  return matches;
}

const narrow = follow("not all and (min-width: 56.25rem)");
export const touch = follow("(pointer: coarse)");

/** Whether the page has room for only one pane. Its classes are those with max-md:. */
export const useNarrow = () => useValue(narrow);

/** Whether the person points with a finger, and types on the screen. Its classes are those with pointer-coarse:. */
export const useTouch = () => useValue(touch);
