import { House } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/dashboard",
    component: lazy(() => import("./Dashboard")),
    nav: { label: "Home", icon: House, order: 10, key: "d", aliases: "dashboard" },
  },
];
