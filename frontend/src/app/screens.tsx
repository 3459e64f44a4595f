import { useMaySetUp } from "@/api/rights";
import type { NavEntry, ScreenRoute } from "@/screens/route";
import { ScreenTabs } from "@/ui/Screen";
import { NeedsComputer } from "./NeedsComputer";

const declared = Object.values(
  import.meta.glob<ScreenRoute[]>("../screens/*/routes.ts", { eager: true, import: "routes" }),
).flat();

/** Every screen that the palette and the shortcuts lead to. The first is the home screen. */
export const navigation: NavEntry[] = declared
  .flatMap(({ path, nav, setUp }) => (nav ? { path, setUp, key: nav.label.charAt(0).toLowerCase(), ...nav } : []))
  .sort((a, b) => a.order - b.order);

/** The screen at this path with those that are its tabs. */
const withTabs = (path: string) => navigation.filter((entry) => entry.path === path || entry.tabOf === path);

/** Whether the location is an entry's screen, one of its tabs, or a record below either. */
export const isOpen = (entry: NavEntry, location: string) =>
  withTabs(entry.path).some(({ path }) => location === path || location.startsWith(`${path}/`));

/** A screen with its tabs, or for a paired phone what stands in for a screen of the set-up. */
function Framed({ route: { path, nav, setUp, component: Component } }: { route: ScreenRoute }) {
  const maySetUp = useMaySetUp();
  if (setUp && !maySetUp) return <NeedsComputer title={nav?.label ?? "Set-up"} />;
  const tabs = withTabs(nav?.tabOf ?? path).map((tab) => ({ ...tab, current: tab.path === path }));
  return (
    <ScreenTabs value={tabs.length < 2 ? undefined : tabs}>
      <Component />
    </ScreenTabs>
  );
}

export const routes = declared.map(
  (route): ScreenRoute => ({ path: route.path, component: () => <Framed route={route} /> }),
);
