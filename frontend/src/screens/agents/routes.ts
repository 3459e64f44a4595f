import { Bot } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  { path: "/agents", component: lazy(() => import("./Agents")), nav: { label: "Agents", icon: Bot, order: 50 } },
  { path: "/agents/:id", component: lazy(() => import("./AgentPage")) },
];
