import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [{ path: "/runs/:id", component: lazy(() => import("./RunPage")) }];
