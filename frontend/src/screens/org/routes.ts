import { Network } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/org",
    component: lazy(() => import("./Org")),
    nav: { label: "Org chart", icon: Network, order: 51, tabOf: "/agents" },
  },
];
