import { PackageOpen, Play, User, Users } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { withCompaniesHeld } from "@/records/company/withCompaniesHeld";
import { ImportDialog } from "@/records/package/ImportDialog";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { CheckField } from "@/ui/CheckField";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { AgentFields } from "./AgentFields";
import { FolderFields } from "./FolderFields";
import { setUp, setUpDemo, setUpTeam } from "./setUp";
import { TeamChoice, TeamLimits } from "./TeamFields";

export default function FirstStart() {
  const [, navigate] = useLocation();
  const [team, setTeam] = useState(false);
  const [options, setOptions] = useState(false);
  const [taskless, setTaskless] = useState(false);
  const title = team ? "Put a team to work" : "Put an agent to work";
  const start = team ? setUpTeam : setUp;
  return (
    <div className="flex min-h-0 flex-1 scroll-pb-14 overflow-y-auto">
      <title>{`${title} · Agentco`}</title>
      <div className="mx-auto h-fit w-full max-w-2xl bg-page px-4 py-8 sm:px-6 sm:pt-[10vh]">
        <h1 className="font-semibold text-xl">{title}</h1>
        <p className="mt-1 text-muted">
          {team ? "Choose a folder and a team. Its goal comes next." : "Choose a folder, and say what to do."}
        </p>
        <section aria-label="Other ways to start" className="mt-3 mb-5 flex flex-wrap gap-2 border-b pb-5">
          <Button icon={team ? User : Users} onClick={() => setTeam(!team)}>
            {team ? "Start with one agent" : "Start with a team"}
          </Button>
          <DialogButton icon={PackageOpen} dialog={(close) => <ImportDialog onClose={close} />}>
            Import a package
          </DialogButton>
          <ActionButton
            icon={Play}
            title="A sample company recovers from a crash. It needs no agent CLI and costs nothing."
            act={() => withCompaniesHeld(async () => navigate(await setUpDemo()))}
          >
            Try the demo
          </ActionButton>
        </section>
        <Form
          draft="first-start"
          submitLabel="Start"
          busyLabel="Starting…"
          submit={(field) => withCompaniesHeld(async () => navigate(await start(field)))}
        >
          <FolderFields offersCheck={!team} />
          {team && <TeamChoice />}
          {team && <TeamLimits />}
          {!team && !taskless && (
            <Field label="First task">
              <TextArea name="prompt" required rows={3} placeholder="Such as: Add a test for the parser" />
            </Field>
          )}
          <AgentFields team={team} choosing={options} onChoose={() => setOptions(true)} />
          {options && (
            <Field
              label="Company name (optional)"
              hint="A company holds agents and their tasks. Task keys begin with its first letters."
            >
              <Input name="name" placeholder="The folder's name" />
            </Field>
          )}
          {options && !team && (
            <CheckField
              label="Start without a task"
              checked={taskless}
              onChange={({ target }) => setTaskless(target.checked)}
            />
          )}
        </Form>
      </div>
    </div>
  );
}
