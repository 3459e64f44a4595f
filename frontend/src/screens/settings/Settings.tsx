import type { ReactNode } from "react";
import { useCompany } from "@/records/company/current";
import { useValue } from "@/state/value";
import { Field, Select } from "@/ui/Field";
import { Screen } from "@/ui/Screen";
import { theme, themes } from "@/ui/theme";
import { AppSettings } from "./AppSettings";
import { Backups } from "./Backups";
import { BudgetSettings } from "./BudgetSettings";
import { CompanyControls } from "./CompanyControls";
import { CompanySettings } from "./CompanySettings";
import { PackageSettings } from "./PackageSettings";
import { Phone } from "./Phone";
import { RemoveCompany } from "./RemoveCompany";
import { ReviewSettings } from "./ReviewSettings";
import { SandboxCheck } from "./SandboxCheck";
import { Tokens } from "./Tokens";
import { Webhooks } from "./Webhooks";

export default function Settings() {
  const company = useCompany();
  return (
    <Screen title="Settings">
      <div className="relative min-h-0 flex-1 scroll-pb-14 overflow-y-auto">
        <div key={company.id} className="mx-auto max-w-4xl divide-y px-4 sm:px-6">
          <Group title="Company" about={`The keys of its tasks start with ${company.keyPrefix}.`}>
            <CompanySettings />
          </Group>
          <Group title="Controls" about="A pause lets live runs finish. Stopped tasks go on when you resume.">
            <CompanyControls />
          </Group>
          <Group title="Budget" about="You are warned at 80%. Work stops when either limit is spent.">
            <BudgetSettings />
          </Group>
          <Group title="Reviews" about="What this company decides without you.">
            <ReviewSettings />
          </Group>
          <Group title="Package" about="Its agents, skills and plans as markdown files, without secrets or history.">
            <PackageSettings />
          </Group>
          <Group title="Runs" about="These hold for every company. Write a time with its unit, such as 30s or 15m.">
            <AppSettings />
          </Group>
          <Group title="Sandbox" about="It confines sandboxed agents. Each workspace can allow more.">
            <SandboxCheck />
          </Group>
          <Group title="Phone" about="A paired phone does the day's work. It cannot set commands or read settings.">
            <Phone />
          </Group>
          <Group title="Webhooks" about="Tell your phone or a chat what needs you and what is done, in every company.">
            <Webhooks />
          </Group>
          <Group title="Backups" about="Copies of every record, without your secrets and repositories.">
            <Backups />
          </Group>
          <Group title="Tokens" about="A token lets a script or a browser use the API, for every company.">
            <Tokens />
          </Group>
          <Group title="Appearance" about="Kept for this window or browser.">
            <ThemeField />
          </Group>
          <Group title="Removal" about="To keep the company's records, terminate it instead.">
            <RemoveCompany />
          </Group>
        </div>
      </div>
    </Screen>
  );
}

function Group({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <section
      aria-label={title}
      className="grid grid-cols-1 gap-3 py-6 sm:grid-cols-[minmax(0,1fr)_minmax(0,3fr)] sm:gap-6"
    >
      <div>
        <h2 className="font-medium">{title}</h2>
        <p className="text-muted text-sm">{about}</p>
      </div>
      <div className="flex flex-col gap-3 bg-page">{children}</div>
    </section>
  );
}

function ThemeField() {
  return (
    <Field label="Theme">
      <Select
        className="w-44"
        value={useValue(theme)}
        onChange={({ target }) => theme.set(target.value as ReturnType<typeof theme.get>)}
      >
        {themes.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}
