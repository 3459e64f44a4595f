import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/records/company/current";

export function useSkills() {
  const { id } = useCompany();
  return useQuery(wholeList(["skill", "of", id], (paging) => api.GET("/companies/{id}/skills", at(id, paging))));
}

export type SkillHead = Schemas["SkillHead"];
