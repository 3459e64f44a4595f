import { LayoutDashboard } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/dashboard",
    component: lazy(() => import("./Dashboard")),
    nav: { label: "Dashboard", icon: LayoutDashboard, order: 10 },
  },
];
