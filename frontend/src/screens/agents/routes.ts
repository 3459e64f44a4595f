import { Bot } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/app/screens";

const Agents = lazy(() => import("./Agents"));

export const routes: ScreenRoute[] = [
  { path: "/agents", component: Agents, nav: { label: "Agents", icon: Bot, order: 50 } },
  { path: "/agents/:id", component: Agents },
];
