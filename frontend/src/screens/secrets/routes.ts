import { KeyRound } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/secrets",
    component: lazy(() => import("./Secrets")),
    setUp: true,
    nav: { label: "Secrets", icon: KeyRound, order: 63, key: "k", tabOf: "/settings" },
  },
];
