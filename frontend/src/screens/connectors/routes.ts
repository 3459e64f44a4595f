import { Plug } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/connectors",
    component: lazy(() => import("./Connectors")),
    setUp: true,
    nav: { label: "Agent CLIs", icon: Plug, order: 62, key: "c", aliases: "connectors", tabOf: "/settings" },
  },
];
