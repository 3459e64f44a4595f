import { Link } from "wouter";
import { HasSkill } from "@/records/skill/HasSkill";
import { useSkills } from "@/records/skill/queries";
import { Section } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";

/** A section of an agent's details: the company's skills, with a tick on those that it has. */
export function AgentSkills({ agentId }: { agentId: string }) {
  const all = (
    <Link href="/skills" className="rounded text-muted text-sm hover:text-ink">
      All skills
    </Link>
  );
  return (
    <Section title="Skills" action={all}>
      <Loaded what="the skills" query={useSkills()}>
        {(skills) =>
          skills.length === 0 ? (
            <p className="text-muted">The company has no skills yet.</p>
          ) : (
            skills.map((skill) => <HasSkill key={skill.id} skill={skill} agentId={agentId} label={skill.name} />)
          )
        }
      </Loaded>
    </Section>
  );
}
