import { Wallet } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/costs",
    component: lazy(() => import("./Costs")),
    nav: { label: "Costs", icon: Wallet, order: 57, key: "b", aliases: "budgets spend prices", listedWhen: "budgets" },
  },
];
