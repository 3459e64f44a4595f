import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect } from "react";
import { lockout } from "@/api/access";
import { companiesQuery } from "@/api/queries";
import type { Company } from "@/api/records";
import { callerQuery, useMaySetUp } from "@/api/rights";
import { bridge } from "@/desktop/bridge";
import { queryClient, stream } from "@/live/connection";
import { keepQueriesFresh } from "@/live/refresh";
import { CurrentCompany, chosenCompanyId, companiesBeforeSetUp } from "@/records/company/current";
import { useValue } from "@/state/value";
import { Loaded } from "@/ui/Loaded";
import { Loading, Stale } from "@/ui/States";
import { Toasts } from "@/ui/Toasts";
import { Boundary } from "./Boundary";
import { LockedOut } from "./LockedOut";
import { NeedsComputer } from "./NeedsComputer";
import { Shell } from "./Shell";

const FirstStart = lazy(() => import("@/screens/first-start/FirstStart"));

export function App() {
  const lockedOut = useValue(lockout);
  useEffect(() => void bridge?.Show(), []);
  return (
    <div className="flex h-full flex-col">
      <Boundary>{lockedOut ? <LockedOut lockout={lockedOut} /> : <Connected />}</Boundary>
      <Toasts />
    </div>
  );
}

function Connected() {
  useEffect(() => keepQueriesFresh(queryClient, stream), []);
  const away = useValue(stream.status) === "away";
  const outage = useValue(stream.outage);
  // Read beside the query, so that the render that drops the held list also has the newest one.
  const held = useValue(companiesBeforeSetUp);
  const caller = useQuery(callerQuery);
  return (
    <>
      {away && <Stale>Agentco is not answering, so this may be out of date. Reconnecting…</Stale>}
      {!away && outage && <Stale>{outage} Until then nothing can be saved, but Stop still ends an agent.</Stale>}
      <Loaded what="your companies" query={useQuery(companiesQuery)}>
        {(companies) => (caller.isPending ? <Loading /> : <CompanyOrFirstStart companies={held ?? companies} />)}
      </Loaded>
    </>
  );
}

function CompanyOrFirstStart({ companies }: { companies: Company[] }) {
  const maySetUp = useMaySetUp();
  const chosenId = useValue(chosenCompanyId);
  const company = companies.find(({ id }) => id === chosenId) ?? companies[0];
  if (!company) {
    return (
      <main className="flex min-h-0 flex-1 flex-col">
        <Suspense fallback={<Loading />}>{maySetUp ? <FirstStart /> : <NeedsComputer title="Set-up" />}</Suspense>
      </main>
    );
  }
  return (
    <CurrentCompany value={company}>
      <Shell companies={companies} />
    </CurrentCompany>
  );
}
