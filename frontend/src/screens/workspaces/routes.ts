import { Folder } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/workspaces",
    component: lazy(() => import("./Workspaces")),
    setUp: true,
    nav: { label: "Workspaces", icon: Folder, order: 61, aliases: "folders repositories", tabOf: "/settings" },
  },
];
