import { Play } from "lucide-react";
import { api, at } from "@/api/client";
import { useCompany } from "@/app/company";
import { ActionButton } from "@/ui/Action";
import { Status } from "@/ui/Status";
import { Card, Remedy } from "./Card";

export function PausedCompany() {
  const { id, name } = useCompany();
  const resume = () => api.PATCH("/companies/{id}", { ...at(id), body: { status: "active" } });
  return (
    <Card title={name} href="/settings">
      <Remedy
        actions={
          <ActionButton variant="primary" icon={Play} act={resume}>
            Resume company
          </ActionButton>
        }
      >
        <Status status="paused" className="font-medium" />
        The company starts no runs.
      </Remedy>
    </Card>
  );
}
