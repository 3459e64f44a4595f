import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [{ path: "/tasks/:key", component: lazy(() => import("./TaskPage")) }];
