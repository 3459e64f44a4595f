import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Schemas } from "@/api/records";

/** What a folder in screens/ exports from its routes.ts, as a list named routes. Nothing else registers a screen. */
export interface ScreenRoute {
  /** A wouter pattern. The screen reads its parts with useParams. */
  path: string;
  /** Made with lazy(), so that its code loads when it is first opened. */
  component: ComponentType;
  /** It is part of the set-up, so a paired phone neither lists nor shows it. */
  setUp?: boolean;
  /** Puts it in the palette, and in the sidebar or among the tabs of another screen. */
  nav?: {
    label: string;
    icon: LucideIcon;
    /** The screen with the lowest order is the home screen. */
    order: number;
    Badge?: ComponentType;
    /** G and then this key, by default the label's first letter, goes there. */
    key?: string;
    /** Other words by which the palette finds it. */
    aliases?: string;
    /** The path of the screen that has this one as a tab, and stands for it in the sidebar. */
    tabOf?: string;
    /** The sidebar lists it only while it is open, or also once the company uses this feature. */
    listedWhen?: "open" | keyof Schemas["Features"];
  };
}

/** A screen that the sidebar and the palette lead to. */
export type NavEntry = NonNullable<ScreenRoute["nav"]> & { path: string; key: string; setUp?: boolean };
