import { Newspaper } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/digest",
    component: lazy(() => import("./Digest")),
    nav: { label: "Digest", icon: Newspaper, order: 11, key: "y", tabOf: "/dashboard" },
  },
];
