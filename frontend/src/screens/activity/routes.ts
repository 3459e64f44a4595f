import { History } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/activity",
    component: lazy(() => import("./Activity")),
    nav: { label: "Activity", icon: History, order: 12, key: "l", tabOf: "/dashboard" },
  },
];
