import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

/** What a folder in screens/ exports from its routes.ts, as a list named routes. Nothing else registers a screen. */
export interface ScreenRoute {
  /** A wouter pattern. The screen reads its parts with useParams. */
  path: string;
  /** Made with lazy(), so that its code loads when it is first opened. */
  component: ComponentType;
  /** Its entry in the sidebar. The one with the lowest order is the home screen. */
  nav?: { label: string; icon: LucideIcon; order: number; Badge?: ComponentType };
}

export const routes = Object.values(
  import.meta.glob<ScreenRoute[]>("../screens/*/routes.ts", { eager: true, import: "routes" }),
).flat();

export const navigation = routes
  .flatMap(({ path, nav }) => (nav ? { path, ...nav } : []))
  .sort((a, b) => a.order - b.order);
