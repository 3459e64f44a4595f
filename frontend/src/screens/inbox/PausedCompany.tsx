import { useCompany } from "@/records/company/current";
import { ResumeCompany } from "@/records/company/StopAndResume";
import { Status } from "@/ui/Status";
import { Card, Remedy } from "./Card";

export function PausedCompany() {
  const { name } = useCompany();
  return (
    <Card title={name} href="/settings">
      <Remedy actions={<ResumeCompany />}>
        <Status status="paused" className="font-medium" />
        The company starts no runs.
      </Remedy>
    </Card>
  );
}
