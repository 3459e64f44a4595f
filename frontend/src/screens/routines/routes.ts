import { Repeat } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/routines",
    component: lazy(() => import("./Routines")),
    nav: { label: "Routines", icon: Repeat, order: 37, key: "u", aliases: "schedule", listedWhen: "routines" },
  },
  { path: "/routines/:id", component: lazy(() => import("./Routines")) },
];
