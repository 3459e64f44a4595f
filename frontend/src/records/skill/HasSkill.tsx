import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import { queryClient, useStale } from "@/live/connection";
import { CheckField } from "@/ui/CheckField";
import type { SkillHead } from "./queries";

interface Props {
  skill: SkillHead;
  agentId: string;
  label: string;
}

/** Gives a skill to an agent, or takes it away. */
export function HasSkill({ skill: { id, agentIds }, agentId, label }: Props) {
  const change = useMutation({
    // Changes to one skill run one at a time and each reads its agents again, so quick clicks do not undo each other.
    scope: { id },
    mutationFn: async (has: boolean) => {
      const others = (await answer(api.GET("/skills/{id}", at(id)))).agentIds.filter((one) => one !== agentId);
      await api.PATCH("/skills/{id}", { ...at(id), body: { agentIds: has ? [...others, agentId] : others } });
      await queryClient.invalidateQueries({ queryKey: ["skill"] });
    },
    onError: (error) => toast.error(error.message),
  });
  return (
    <CheckField
      label={label}
      disabled={useStale()}
      checked={change.isPending ? change.variables : agentIds.includes(agentId)}
      onChange={({ target }) => change.mutate(target.checked)}
    />
  );
}
