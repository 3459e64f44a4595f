import type { NavEntry, ScreenRoute } from "@/screens/route";
import { ScreenTabs } from "@/ui/Screen";

const declared = Object.values(
  import.meta.glob<ScreenRoute[]>("../screens/*/routes.ts", { eager: true, import: "routes" }),
).flat();

/** Every screen that the palette and the shortcuts lead to. The first is the home screen. */
export const navigation: NavEntry[] = declared
  .flatMap(({ path, nav }) => (nav ? { path, key: nav.label.charAt(0).toLowerCase(), ...nav } : []))
  .sort((a, b) => a.order - b.order);

/** The screen at this path with those that are its tabs. */
const withTabs = (path: string) => navigation.filter((entry) => entry.path === path || entry.tabOf === path);

/** Whether the location is an entry's screen, one of its tabs, or a record below either. */
export const isOpen = (entry: NavEntry, location: string) =>
  withTabs(entry.path).some(({ path }) => location === path || location.startsWith(`${path}/`));

export const routes = declared.map(({ path, nav, component: Component }): ScreenRoute => {
  const tabs = withTabs(nav?.tabOf ?? path).map((tab) => ({ ...tab, current: tab.path === path }));
  if (tabs.length < 2) return { path, component: Component };
  return {
    path,
    component: () => (
      <ScreenTabs value={tabs}>
        <Component />
      </ScreenTabs>
    ),
  };
});
