import { BookOpen } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/skills",
    component: lazy(() => import("./Skills")),
    setUp: true,
    nav: { label: "Skills", icon: BookOpen, order: 55, key: "x", listedWhen: "skills" },
  },
  { path: "/skills/:id", component: lazy(() => import("./SkillPage")), setUp: true },
];
