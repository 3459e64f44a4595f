import { lazy } from "react";
import type { ScreenRoute } from "@/app/screens";

export const routes: ScreenRoute[] = [{ path: "/new-company", component: lazy(() => import("./FirstStart")) }];
