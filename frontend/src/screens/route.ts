import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

/** What a folder in screens/ exports from its routes.ts, as a list named routes. Nothing else registers a screen. */
export interface ScreenRoute {
  /** A wouter pattern. The screen reads its parts with useParams. */
  path: string;
  /** Made with lazy(), so that its code loads when it is first opened. */
  component: ComponentType;
  /**
   * Its entry in the sidebar. The one with the lowest order is the home screen, and the order also decides its group.
   * G and then its key, by default the label's first letter, goes there.
   */
  nav?: { label: string; icon: LucideIcon; order: number; Badge?: ComponentType; key?: string };
}

/** A screen that the sidebar and the palette lead to. */
export type NavEntry = NonNullable<ScreenRoute["nav"]> & { path: string; key: string };
