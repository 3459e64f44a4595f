import { lazy } from "react";
import type { ScreenRoute } from "@/app/screens";

export const routes: ScreenRoute[] = [{ path: "/tasks/:key", component: lazy(() => import("./TaskPage")) }];
