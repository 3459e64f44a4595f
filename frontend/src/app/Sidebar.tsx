import clsx from "clsx";
import { ChevronsUpDown, Plus, Search, SquarePen, SunMoon } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { Company } from "@/api/records";
import { overlay } from "@/palette/overlay";
import { useTeam } from "@/records/agent/queries";
import { chosenCompanyId, useCompany } from "@/records/company/current";
import { StopEverything } from "@/records/company/StopAndResume";
import { openNewTask } from "@/records/task/NewTask";
import { TaskKey } from "@/records/task/TaskKey";
import { useValue } from "@/state/value";
import { Button } from "@/ui/Button";
import { Key } from "@/ui/Key";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/ui/Menu";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Status, statusLabel } from "@/ui/Status";
import { modifierKey } from "@/ui/shortcut";
import { theme, themes } from "@/ui/theme";
import { useListedScreens } from "./useListedScreens";

const row = "flex h-6.5 w-full shrink-0 items-center gap-2 rounded-md px-2 text-left hover:bg-hover";
const heading = "mt-1.5 flex h-6 shrink-0 items-center gap-1 px-2 font-medium text-muted text-sm";
const icon = "size-3.5 shrink-0 text-muted";

export function Sidebar({ companies }: { companies: Company[] }) {
  return (
    <nav aria-label="Main" className="flex w-52 shrink-0 flex-col gap-px border-r bg-panel p-2 xl:w-56">
      <CompanySwitcher companies={companies} />
      <button type="button" aria-keyshortcuts="/" className={clsx(row, "mt-2")} onClick={() => overlay.set("palette")}>
        <Search aria-hidden className={icon} />
        <span className="flex-1">Search</span>
        <span className="flex text-muted">
          <Key>{`${modifierKey} K`}</Key>
        </span>
      </button>
      <button type="button" aria-keyshortcuts="c" className={clsx(row, "mb-2")} onClick={() => openNewTask()}>
        <SquarePen aria-hidden className={icon} />
        <span className="flex-1">New task</span>
        <span className="flex text-muted">
          <Key>C</Key>
        </span>
      </button>
      <div className="flex min-h-0 flex-1 flex-col gap-px overflow-y-auto">
        <Entries />
        <Team />
      </div>
      <div className="flex border-t pt-1.5">
        <StopEverything />
        <ThemeMenu />
      </div>
    </nav>
  );
}

function Entries() {
  return useListedScreens().map(({ path, label, icon: Icon, Badge, open }) => (
    <Link
      key={path}
      href={path}
      aria-current={open ? "page" : undefined}
      className={clsx(row, "aria-[current]:bg-hover aria-[current]:font-medium")}
    >
      <Icon aria-hidden className={icon} />
      <span className="flex-1">{label}</span>
      {Badge && <Badge />}
    </Link>
  ));
}

function CompanySwitcher({ companies }: { companies: Company[] }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const trigger = (
    <button type="button" aria-label={`Company: ${company.name}`} className={row}>
      <span className="truncate font-semibold">{company.name}</span>
      {company.status !== "active" && <span className="text-sm text-warn">{statusLabel(company.status)}</span>}
      <ChevronsUpDown aria-hidden className={clsx(icon, "ml-auto")} />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoice
        value={company.id}
        options={companies.map(({ id, name }) => ({ value: id, label: name }))}
        onChange={(id) => {
          navigate("/");
          chosenCompanyId.set(id);
        }}
      />
      <SetUpOnly>
        <MenuSeparator />
        <MenuItem onSelect={() => navigate("/new-company")}>
          <Plus aria-hidden className={icon} />
          New company
        </MenuItem>
      </SetUpOnly>
    </Menu>
  );
}

/** Past this many agents, the others are listed only while they work. */
const listed = 12;

function Team() {
  const agents = useTeam();
  if (!agents?.length) return null;
  const shown = agents.filter(({ currentRunId }, at) => at < listed || currentRunId);
  return (
    <section aria-label="Team" className="flex flex-col gap-px">
      <h2 className={heading}>Team</h2>
      {shown.map(({ id, name, status, currentTaskId, currentRunId, liveRunIds }) => (
        <Link key={id} href={liveRunIds.length === 1 ? `/runs/${currentRunId}` : `/agents/${id}`} className={row}>
          <Status status={status} iconOnly />
          <span className="flex-1 truncate">{name}</span>
          <span className="shrink-0 text-muted text-sm">
            {currentTaskId && <TaskKey id={currentTaskId} />}
            {liveRunIds.length > 1 && ` +${liveRunIds.length - 1}`}
          </span>
        </Link>
      ))}
      {shown.length < agents.length && (
        <Link href="/org" className={clsx(row, "text-muted")}>
          and {agents.length - shown.length} more
        </Link>
      )}
    </section>
  );
}

function ThemeMenu() {
  const trigger = <Button variant="quiet" icon={SunMoon} title="Light or dark" aria-label="Light or dark" />;
  return (
    <Menu trigger={trigger}>
      <MenuChoice value={useValue(theme)} options={themes} onChange={(value) => theme.set(value)} />
    </Menu>
  );
}
