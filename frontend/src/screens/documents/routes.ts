import { FileText } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";

export const routes: ScreenRoute[] = [
  {
    path: "/documents",
    component: lazy(() => import("./Documents")),
    nav: { label: "Documents", icon: FileText, order: 47, key: "f", listedWhen: "documents" },
  },
  { path: "/new-document", component: lazy(() => import("./NewDocument")) },
  { path: "/documents/:id", component: lazy(() => import("./DocumentPage")) },
];
