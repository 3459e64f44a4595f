import { FolderKanban } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/projects",
    component: lazy(() => import("./Projects")),
    nav: { label: "Projects", icon: FolderKanban, order: 40, listedWhen: "projects" },
  },
  { path: "/projects/:id", component: lazy(() => import("./ProjectPage")) },
];
