import { ListTodo } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  { path: "/tasks", component: lazy(() => import("./Tasks")), nav: { label: "Tasks", icon: ListTodo, order: 30 } },
];
