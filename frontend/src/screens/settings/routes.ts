import { Settings } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/settings",
    component: lazy(() => import("./Settings")),
    setUp: true,
    nav: { label: "Settings", icon: Settings, order: 60 },
  },
];
