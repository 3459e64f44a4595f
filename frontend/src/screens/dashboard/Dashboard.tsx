import { X } from "lucide-react";
import { Link } from "wouter";
import { demoCompanyId, useCompany } from "@/records/company/current";
import { useValue } from "@/state/value";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { Screen } from "@/ui/Screen";
import { BudgetNotice } from "./BudgetNotice";
import { Charts } from "./Charts";
import { CliNotice } from "./CliNotice";
import { WhileAway } from "./WhileAway";

export default function Dashboard() {
  return (
    <Screen title="Home">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-6xl flex-col gap-4 p-4 max-md:px-3">
          <DemoNotice />
          <BudgetNotice />
          <CliNotice />
          <WhileAway />
          <Charts />
        </div>
      </div>
    </Screen>
  );
}

function DemoNotice() {
  const company = useCompany();
  if (useValue(demoCompanyId) !== company.id) return null;
  return (
    <Notice tone="info">
      <div className="flex items-start gap-3">
        <p className="flex-1">
          This is the demo: its agents are scripts that call no model. A few seconds after the start, one of them is
          really killed. Its task then waits in the{" "}
          <Link href="/inbox" className="text-accent underline underline-offset-2">
            inbox
          </Link>
          , where you can resume it with nothing lost. When you have seen enough,{" "}
          <Link href="/new-company" className="text-accent underline underline-offset-2">
            set up your own company
          </Link>
          .
        </p>
        <Button variant="quiet" icon={X} aria-label="Dismiss" onClick={() => demoCompanyId.set("")} />
      </div>
    </Notice>
  );
}
