import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useLocation, useParams } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useTeam } from "@/records/agent/queries";
import { useCompanyOf } from "@/records/company/current";
import { Prose } from "@/records/document/Prose";
import { HasSkill } from "@/records/skill/HasSkill";
import { plain } from "@/text/plain";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Crumb } from "@/ui/Crumb";
import { Section, WithDetails } from "@/ui/Details";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { FolderButton } from "./FolderButton";
import { SkillDialog } from "./SkillDialog";

export default function SkillPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ queryKey: ["skill", id], queryFn: () => answer(api.GET("/skills/{id}", at(id))) });
  return (
    <Loaded what="the skill" query={query}>
      {(skill) => <SkillView skill={skill} />}
    </Loaded>
  );
}

function SkillView({ skill }: { skill: Schemas["Skill"] }) {
  useCompanyOf(skill);
  const [, navigate] = useLocation();
  const team = useTeam();
  const actions = (
    <>
      <FolderButton send={(folder) => api.PATCH("/skills/{id}", { ...at(skill.id), body: { folder } })}>
        Replace from a folder
      </FolderButton>
      <DialogButton icon={Pencil} dialog={(close) => <SkillDialog skill={skill} onClose={close} />}>
        Edit
      </DialogButton>
      <RemoveButton
        name={skill.name}
        effect="Its agents no longer get it. This cannot be undone."
        act={() => api.DELETE("/skills/{id}", at(skill.id))}
        onDone={() => navigate("/skills", { replace: true })}
      />
    </>
  );
  const details = (
    <>
      <Section title="Description">
        <p className="wrap-anywhere">{plain(skill.description)}</p>
      </Section>
      <Section title="Agents that have it">
        {team?.length === 0 && <p className="text-muted">The company has no agents yet.</p>}
        {team?.map(({ id, name }) => (
          <HasSkill key={id} skill={skill} agentId={id} label={name} />
        ))}
      </Section>
      <Section title="Files">
        <ul className="wrap-anywhere font-mono text-sm">
          {["SKILL.md", ...skill.files].map((path) => (
            <li key={path}>{path}</li>
          ))}
        </ul>
      </Section>
    </>
  );
  return (
    <Screen title={skill.name} lead={<Crumb href="/skills">Skills</Crumb>} actions={actions}>
      <WithDetails details={details}>
        <Prose label="Instructions" text={skill.instructions} />
      </WithDetails>
    </Screen>
  );
}
