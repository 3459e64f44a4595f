import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { codeInAddress, enter } from "@/api/access";
import { App } from "@/app/App";
import { useAddress } from "@/app/address";
import { fitAboveKeyboard } from "@/app/keyboard";
import { ignoreUnseenClicks } from "@/app/unseenClicks";
import { reloadAfterUpgrade } from "@/app/upgrade";
import { queryClient } from "@/live/connection";
import { startDrafts } from "@/ui/draftStore";
import { followTheme } from "@/ui/theme";
import "./styles.css";

followTheme();
startDrafts();
fitAboveKeyboard();
ignoreUnseenClicks();
reloadAfterUpgrade();

// A link pasted into a tab that already shows the page changes only the hash.
addEventListener("hashchange", () => codeInAddress().length > 0 && location.reload());

void enter().then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <QueryClientProvider client={queryClient}>
      <Router hook={useAddress}>
        <App />
      </Router>
    </QueryClientProvider>,
  ),
);
