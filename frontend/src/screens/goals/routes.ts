import { Target } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/goals",
    component: lazy(() => import("./Goals")),
    nav: { label: "Goals", icon: Target, order: 41, tabOf: "/projects" },
  },
];
