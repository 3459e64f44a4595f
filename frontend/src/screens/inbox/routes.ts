import { Inbox } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";
import { InboxCount } from "./InboxCount";

export const routes: ScreenRoute[] = [
  {
    path: "/inbox",
    component: lazy(() => import("./Inbox")),
    nav: { label: "Inbox", icon: Inbox, order: 20, Badge: InboxCount },
  },
];
