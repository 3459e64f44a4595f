import { Compass } from "lucide-react";
import { Suspense, useEffect } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import type { Company } from "@/api/records";
import { onCommand } from "@/desktop/commands";
import { NewTaskDialog, openNewTask } from "@/records/NewTask";
import { Empty, Loading } from "@/ui/States";
import { Boundary } from "./Boundary";
import { Sidebar } from "./Sidebar";
import { navigation, routes } from "./screens";
import { useShortcut } from "./shortcut";

export function Shell({ companies }: { companies: Company[] }) {
  const [location, navigate] = useLocation();
  useShortcut("c", openNewTask);
  useEffect(
    () =>
      onCommand((command) => {
        if (command.name === "new-task") openNewTask();
        if (command.name === "open-task") navigate(`/tasks/${command.taskId}`);
      }),
    [navigate],
  );
  return (
    <div className="flex min-h-0 flex-1">
      <Sidebar companies={companies} />
      <main className="flex min-w-0 flex-1 flex-col">
        <Boundary key={location}>
          <Suspense fallback={<Loading />}>
            <Switch>
              {routes.map(({ path, component: Screen }) => (
                <Route key={path} path={path}>
                  <Screen />
                </Route>
              ))}
              <Route path="/">{navigation[0] && <Redirect to={navigation[0].path} replace />}</Route>
              <Route>
                <Empty icon={Compass} title="There is no such page">
                  Choose one in the sidebar.
                </Empty>
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
      <NewTaskDialog />
    </div>
  );
}
