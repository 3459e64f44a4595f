import { Columns3, List, ListTodo, Plus, SearchX } from "lucide-react";
import { lazy, useDeferredValue, useEffect } from "react";
import { isFiltered } from "@/api/queries";
import { useCompany } from "@/records/company/current";
import { openNewTask } from "@/records/task/NewTask";
import { Button } from "@/ui/Button";
import { useNarrow } from "@/ui/device";
import { Screen } from "@/ui/Screen";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Empty } from "@/ui/States";
import { prefetchColumns } from "./board/queries";
import { ExportMenu, ImportButton } from "./FileActions";
import { FilterBar } from "./FilterBar";
import { noFilters, useTasksAddress } from "./filters";
import { TaskList } from "./list/TaskList";

const loadBoard = () => import("./board/Board");
const Board = lazy(loadBoard);

const views = [
  { name: "list", label: "List", icon: List },
  { name: "board", label: "Board", icon: Columns3 },
];

export default function Tasks() {
  const { filter, view, change } = useTasksAddress();
  // The list stays until the board can show, which is at once if its code has been loaded beside the list.
  const shownView = useDeferredValue(view);
  useEffect(() => void Promise.allSettled([loadBoard()]), []);
  const companyId = useCompany().id;
  // No effect runs while the board's code loads, and its tasks need not wait for that.
  if (view === "board") prefetchColumns(companyId, filter);
  const key = companyId + JSON.stringify(filter);
  // The bottom bar has New task, but knows no project.
  const barCreates = useNarrow() && !filter.projectId;
  const create = (
    <Button
      variant="primary"
      icon={Plus}
      aria-keyshortcuts="c"
      onClick={() => openNewTask({ projectId: filter.projectId })}
    >
      New task
    </Button>
  );
  const switches = views.map(({ name, label, icon }) => (
    <Button
      key={name}
      variant="quiet"
      icon={icon}
      aria-pressed={view === name}
      className="aria-pressed:bg-hover aria-pressed:text-ink"
      onClick={() => change({ view: name })}
    >
      <span className="max-sm:sr-only">{label}</span>
    </Button>
  ));
  const empty = isFiltered(filter) ? (
    <Empty
      icon={SearchX}
      title="No task matches"
      action={<Button onClick={() => change(noFilters)}>Show all tasks</Button>}
    >
      Try fewer filters or other words.
    </Empty>
  ) : (
    <Empty icon={ListTodo} title="No tasks yet" action={create}>
      Say what should be done and who should do it. The agent starts as soon as it is free. Or import the backlog that
      you have.
    </Empty>
  );
  return (
    <Screen
      title="Tasks"
      actions={
        <>
          {switches}
          <SetUpOnly>
            <ImportButton />
          </SetUpOnly>
          <ExportMenu />
          {!barCreates && create}
        </>
      }
    >
      <FilterBar filter={filter} change={change} />
      {shownView === "board" ? <Board filter={filter} /> : <TaskList key={key} filter={filter} empty={empty} />}
    </Screen>
  );
}
