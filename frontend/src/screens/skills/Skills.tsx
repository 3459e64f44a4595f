import { BookOpen, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { useSkills } from "@/records/skill/queries";
import { plain } from "@/text/plain";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { FolderButton } from "./FolderButton";
import { SkillDialog } from "./SkillDialog";

const columns = { Name: "w-44", Description: "", Agents: "w-40 xl:w-56" };

export default function Skills() {
  const company = useCompany();
  const agents = useAgents();
  const [, navigate] = useLocation();
  const add = async (folder: Schemas["SkillFile"][]) => {
    const skill = await answer(api.POST("/companies/{id}/skills", { ...at(company.id), body: { folder } }));
    navigate(`/skills/${skill.id}`);
  };
  const actions = (
    <div className="flex gap-2">
      <FolderButton send={add}>Add a folder</FolderButton>
      <DialogButton variant="primary" icon={Plus} dialog={(close) => <SkillDialog onClose={close} />}>
        New skill
      </DialogButton>
    </div>
  );
  return (
    <Screen title="Skills" actions={actions}>
      <Loaded what="the skills" query={useSkills()}>
        {(skills) =>
          skills.length === 0 ? (
            <Empty icon={BookOpen} title="No skills yet" action={actions}>
              A skill tells an agent how to do one kind of work. Write one here, or add a folder that has a SKILL.md.
            </Empty>
          ) : (
            <RecordTable columns={columns}>
              {skills.map(({ id, name, description, agentIds }) => (
                <tr key={id}>
                  <td>
                    <Link href={`/skills/${id}`} className="font-medium hover:underline">
                      {name}
                    </Link>
                  </td>
                  <td title={description}>{plain(description)}</td>
                  <td className="pr-4">
                    {agentIds.map((one) => byId(agents, one)?.name).join(", ") || (
                      <span className="text-muted">Nobody</span>
                    )}
                  </td>
                </tr>
              ))}
            </RecordTable>
          )
        }
      </Loaded>
    </Screen>
  );
}
