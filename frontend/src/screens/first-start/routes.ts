import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  { path: "/new-company", component: lazy(() => import("./FirstStart")), setUp: true },
];
