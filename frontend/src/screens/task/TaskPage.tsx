import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useParams } from "wouter";
import { taskQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { useStale } from "@/live/connection";
import { useCompanyOf } from "@/records/company/current";
import { Crumb } from "@/ui/Crumb";
import { useNarrow } from "@/ui/device";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Composer } from "./conversation/Composer";
import { Conversation } from "./conversation/Conversation";
import { OpenButton, TakeOverButton } from "./Handover";
import { PreviewBar, PreviewButton } from "./Preview";
import { PullRequestBar } from "./PullRequestBar";
import { RemoveTask } from "./RemoveTask";
import { SidePane, TaskPanes, usePane } from "./SidePane";
import { Standing } from "./Standing";
import { Title } from "./Title";
import { TryButton } from "./tries/TryButton";

export default function TaskPage() {
  const query = useQuery(taskQuery(useParams<{ key: string }>().key));
  const stale = useStale(query);
  return (
    <Loaded what="the task" query={query}>
      {(task) => <TaskView key={task.id} task={task} stale={stale} />}
    </Loaded>
  );
}

function TaskView({ task, stale }: { task: Task; stale: boolean }) {
  useCompanyOf(task);
  const pane = usePane(task);
  const [wide, setWide] = useState(false);
  const narrow = useNarrow();
  const props = { task, stale };
  const lead = (
    <>
      <Crumb href="/tasks">Tasks</Crumb>
      {!narrow && <span className="shrink-0 text-muted">{task.key}</span>}
    </>
  );
  const actions = (
    <div className="flex max-md:flex-wrap max-md:justify-around md:-mr-2">
      <PreviewButton {...props} />
      <OpenButton {...props} />
      <TakeOverButton {...props} />
      <TryButton {...props} />
      <RemoveTask {...props} />
    </div>
  );
  const conversation = (
    <>
      <Conversation {...props} />
      <Composer {...props} />
    </>
  );
  if (narrow) {
    return (
      <Screen title={task.title} heading={<Title {...props} />} lead={lead}>
        {/* Above a keyboard there is room only for what is being written. */}
        <div className="max-h-[60%] shrink-0 overflow-y-auto in-data-keyboard:hidden">
          <Standing {...props}>{actions}</Standing>
          <PullRequestBar {...props} />
          <PreviewBar {...props} />
        </div>
        <TaskPanes {...props} conversation={conversation} />
      </Screen>
    );
  }
  return (
    <Screen title={task.title} heading={<Title {...props} />} lead={lead} actions={actions}>
      <Standing {...props} />
      <PullRequestBar {...props} />
      <PreviewBar {...props} />
      <div className="flex min-h-0 flex-1">
        {!wide && pane !== "tries" && (
          <div className="flex w-1/2 max-w-3xl shrink-0 flex-col border-r">{conversation}</div>
        )}
        <SidePane {...props} pane={pane} wide={wide} onWide={setWide} />
      </div>
    </Screen>
  );
}
