import { Workflow } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/operations",
    component: lazy(() => import("./Operations")),
    nav: { label: "Jobs", icon: Workflow, order: 35, key: "r", aliases: "operations", listedWhen: "open" },
  },
];
