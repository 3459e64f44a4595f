import type { NavEntry, ScreenRoute } from "@/screens/route";

export const routes = Object.values(
  import.meta.glob<ScreenRoute[]>("../screens/*/routes.ts", { eager: true, import: "routes" }),
).flat();

export const navigation: NavEntry[] = routes
  .flatMap(({ path, nav }) => (nav ? { path, key: nav.label.charAt(0).toLowerCase(), ...nav } : []))
  .sort((a, b) => a.order - b.order);

const ordered = (from: number, to: number) => navigation.filter(({ order }) => order >= from && order < to);

/** The sidebar's entries: those for every day, and then groups that fold. */
export const everyday = ordered(0, 30);
export const groups = [
  { title: "Work", entries: ordered(30, 50), folded: false },
  { title: "Company", entries: ordered(50, 60), folded: false },
  { title: "History", entries: ordered(75, Number.POSITIVE_INFINITY), folded: false },
  { title: "Set-up", entries: ordered(60, 75), folded: true },
];
