import { MessagesSquare } from "lucide-react";
import { lazy } from "react";
import type { ScreenRoute } from "@/screens/route";
import { UnreadCount } from "./Unread";

const component = lazy(() => import("./Channels"));

export const routes: ScreenRoute[] = [
  {
    path: "/channels",
    component,
    nav: {
      label: "Messages",
      icon: MessagesSquare,
      order: 22,
      Badge: UnreadCount,
      aliases: "channels",
      listedWhen: "messages",
    },
  },
  { path: "/channels/:id", component },
];
