import { lazy } from "react";
import type { ScreenRoute } from "@/app/screens";

export const routes: ScreenRoute[] = [{ path: "/runs/:id", component: lazy(() => import("./RunPage")) }];
