import { Compass } from "lucide-react";
import { Suspense, useDeferredValue, useEffect } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import type { Company } from "@/api/records";
import { HaltedBanner } from "@/records/company/StopAndResume";
import { NewTaskDialog } from "@/records/task/NewTask";
import { useNarrow } from "@/ui/device";
import { Empty, Loading } from "@/ui/States";
import { BottomBar } from "./BottomBar";
import { Boundary } from "./Boundary";
import { CatchingUp } from "./CatchingUp";
import { Commands } from "./Commands";
import { preloadScreens } from "./preload";
import { Sidebar } from "./Sidebar";
import { navigation, routes } from "./screens";

export function Shell({ companies }: { companies: Company[] }) {
  const [location] = useLocation();
  // The last screen stays while the next one's code loads. Once React shows a fallback, it holds it for 300 ms.
  const shown = useDeferredValue(location, "");
  const narrow = useNarrow();
  useEffect(preloadScreens, []);
  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col md:pb-(--safe-bottom)">
      {!narrow && <Sidebar companies={companies} />}
      <main className="flex min-h-0 min-w-0 flex-1 flex-col">
        <HaltedBanner />
        <Suspense fallback={<Loading />}>{shown && <Screens key={shown} location={shown} />}</Suspense>
      </main>
      {narrow && <BottomBar companies={companies} />}
      <CatchingUp />
      <NewTaskDialog />
      <Commands companies={companies} />
    </div>
  );
}

function Screens({ location }: { location: string }) {
  return (
    <Boundary>
      <Switch location={location}>
        {routes.map(({ path, component: Screen }) => (
          <Route key={path} path={path}>
            <Screen />
          </Route>
        ))}
        <Route path="/">{navigation[0] && <Redirect to={navigation[0].path} replace />}</Route>
        <Route>
          <Empty icon={Compass} title="There is no such page">
            The link may be wrong, or out of date.
          </Empty>
        </Route>
      </Switch>
    </Boundary>
  );
}
